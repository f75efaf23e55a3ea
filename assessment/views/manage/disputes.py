"""Adjudication: one disagreement at a time, settled by one key."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from assessment.forms.answers import AdjudicationForm
from assessment.models import Assessor
from assessment.reports import disputes as reports
from assessment.reports.cards import cards
from assessment.views.access import campaign_led, one_of, signed_in
from assessment.workflows.decisions import adjudicate


@login_required
def disputes(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    if request.method == "POST":
        form = AdjudicationForm(request.POST, campaign)
        pair = one_of(campaign.pairs.all(), request.POST.get("pair"))
        if form.is_valid():
            adjudicate(pair, signed_in(request), **form.cleaned_data)
        else:
            messages.error(request, "That is not one of the campaign's grades, or the note is too long.")
        after = request.POST.get("next", "")
        return redirect(reverse("disputes", args=[slug]) + (f"?pair={after}" if after.isdigit() else ""))

    queue = reports.unsettled(campaign)
    context = {"campaign": campaign, "left": len(queue), "settled": reports.last_settled(campaign)}
    wanted = request.GET.get("pair") or next(iter(queue), None)
    if wanted is None:
        return render(request, "manage/disputes_done.html", context)
    pair = one_of(campaign.pairs.filter(tasks__isnull=False), wanted)
    viewer = Assessor(campaign=campaign, languages=list(dict.fromkeys(["en", *campaign.languages])))
    task_ids = list(pair.tasks.filter(round="main", rendition="").values_list("id", flat=True)[:1])
    card = next(iter(cards(viewer, task_ids if pair.language else [])), None)
    later = queue[queue.index(pair.id) + 1 :] if pair.id in queue else []
    context |= {
        "pair": pair,
        "assessor": viewer,
        "card": card and card._replace(set_aside=False, stale=False),
        "grades": reports.grades_of(pair),
        "next": later[0] if later else "",
    }
    return render(request, "manage/disputes.html", context)
