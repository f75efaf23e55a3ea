"""Runs, and the systems that they are harvested from."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.forms.campaigns import as_form_error
from assessment.forms.systems import EmbeddedForm, HarvestForm, SolrForm, TryForm
from assessment.views.access import campaign_led, one_of, signed_in
from assessment.workflows.jobs import enqueue
from pooling.errors import InputError, quote


@login_required
def runs(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    stored = campaign.runs.annotate(topics=Count("lists")).order_by("id")
    return render(
        request, "manage/runs.html", {"campaign": campaign, "runs": stored, "systems": campaign.systems.order_by("id")}
    )


@login_required
def system(request: HttpRequest, slug: str, number: int | None = None, solr: bool = False) -> HttpResponse:
    from assessment.workflows.systems import check_system, describe_system, save_system

    campaign = campaign_led(request, slug)
    stored = None if number is None else one_of(campaign.systems.all(), number)
    solr = solr or bool(stored and stored.url)
    # Parameters too can send Solr to another address, so a lead changes nothing about a Solr system.
    may_edit = signed_in(request).is_superuser or not solr
    action = request.POST.get("action")
    if not may_edit and (stored is None or action == "save"):
        raise Http404
    form = (SolrForm if solr else EmbeddedForm)(request.POST if action == "save" else None, stored)
    trial = TryForm(request.POST if action == "try" else None, campaign)
    harvest = HarvestForm(request.POST if action == "harvest" else None, campaign)
    if form.is_valid():
        with as_form_error(form):
            described = describe_system(campaign, **form.settings())
            if described.id and not stored:
                raise InputError(f"There is a system {quote(described.name)} already.")
            check_system(described)
            save_system(described)
            messages.success(request, "The system is saved. Try a query before you harvest.")
            return redirect("system", slug, described.id)
    elif stored and trial.is_valid():
        title = f"{stored.name}: {quote(trial.cleaned_data['query'])}"
        return redirect("job", slug, enqueue(campaign, "try", title, system=stored.id, **trial.cleaned_data).id)
    elif stored and harvest.is_valid():
        job = enqueue(campaign, "harvest", f"Harvest of {stored.name}", system=stored.id, **harvest.cleaned_data)
        return redirect("job", slug, job.id)
    context = {"campaign": campaign, "system": stored, "solr": solr, "form": may_edit and form}
    return render(request, "manage/system.html", context | {"trial": trial, "harvest": harvest})
