"""A lead invites people, and says who judges what."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment import links
from assessment.forms.campaigns import WorkForm
from assessment.forms.people import AssessorForm, LeadForm
from assessment.models import Assessor
from assessment.views.access import campaign_led, one_of, signed_in
from assessment.workflows.campaigns import configure
from assessment.workflows.decisions import change_assessor
from assessment.workflows.people import VALID_FOR, add_assessor, invite_assessor, invite_lead, remove_lead
from pooling import languages
from pooling.errors import InputError
from pooling.formats.values import check_name

CHANGES: dict[str, dict[str, Any]] = {
    "pause": {"status": Assessor.Status.PAUSED},
    "resume": {"status": Assessor.Status.ACTIVE},
    "remove": {"status": Assessor.Status.REMOVED},
    "exclude": {"excluded": True},
    "include": {"excluded": False},
}


@login_required
def people(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, lead = campaign_led(request, slug), signed_in(request)
    action = request.POST.get("action")
    assessor_form = AssessorForm(request.POST if action == "assessor" else None)
    lead_form = LeadForm(request.POST if action == "lead" else None, prefix="lead")
    work_form = WorkForm(request.POST if action == "work" else None, campaign)
    name = token = ""
    try:
        if assessor_form.is_valid():
            name = check_name(assessor_form.cleaned_data["name"], "assessor")
            # Two people of one name must not end up sharing an account.
            if campaign.assessors.filter(name=name, user__isnull=False).exists():
                raise InputError(f"{name} has joined already. For another person, choose another name.")
            token = invite_assessor(add_assessor(campaign, name, assessor_form.languages()), lead)
            assessor_form = AssessorForm()
        elif lead_form.is_valid():
            name = lead_form.cleaned_data["name"]
            token, lead_form = invite_lead(campaign, name, lead), LeadForm(prefix="lead")
        elif work_form.is_valid():
            configure(campaign, **work_form.settings())
            messages.success(request, "Saved. The open work is divided anew.")
            return redirect("people", slug)
        elif action in ("lead-link", "lead-remove"):
            other = one_of(campaign.leads.exclude(id=lead.id), request.POST.get("lead"))
            if action == "lead-remove":
                remove_lead(campaign, other)
                return redirect("people", slug)
            name, token = other.username, invite_lead(campaign, other.username, lead, other)
        elif action == "languages":
            assessor = one_of(campaign.assessors.exclude(languages=[]), request.POST.get("assessor"))
            add_assessor(campaign, assessor.name, languages.resolve_all(request.POST.get("languages", "")))
            return redirect("people", slug)
        elif action in ("link", *CHANGES):
            assessor = one_of(campaign.assessors.all(), request.POST.get("assessor"))
            if action != "link":
                change_assessor(assessor, **CHANGES[action])
                return redirect("people", slug)
            if not assessor.languages or assessor.status == Assessor.Status.REMOVED:
                raise Http404
            name, token = assessor.name, invite_assessor(assessor, lead)
    except InputError as error:
        messages.error(request, str(error))
    context = {
        "campaign": campaign,
        "assessors": campaign.assessors.select_related("user"),
        "topics": list(campaign.topics.only("key", "campaign")),
        "assessor_form": assessor_form,
        "lead_form": lead_form,
        "work_form": work_form,
        "invited": token and {"name": name, "link": links.invitation(token, request), "days": VALID_FOR.days},
    }
    return render(request, "manage/people.html", context)
