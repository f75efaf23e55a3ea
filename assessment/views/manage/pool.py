"""Planning and building the pool, and its duplicates."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.forms.campaigns import DepthForm
from assessment.models import Campaign, Duplicate
from assessment.reports.cards import as_text, headline
from assessment.reports.planning import plan_pool
from assessment.views.access import campaign_led, one_of, signed_in
from assessment.workflows.decisions import decide_duplicates
from assessment.workflows.jobs import enqueue


@login_required
def pool(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    earlier = Campaign.objects.led_by(signed_in(request)).exclude(id=campaign.id)
    if "earlier" in request.POST:
        other = one_of(earlier, request.POST["earlier"])
        return redirect("job", slug, enqueue(campaign, "reuse", f"Grades from {other.name}", campaign_id=other.id).id)
    form = DepthForm(request.POST or None, initial={"depth": campaign.depth})
    if form.is_valid():
        depth = form.cleaned_data["depth"]
        return redirect("job", slug, enqueue(campaign, "build_pool", f"Pool to depth {depth}", depth=depth).id)
    plan, readers = plan_pool(campaign), campaign.readers()
    context = {"campaign": campaign, "form": form, "plan": plan, "earlier": earlier}
    context |= {"unread": [code for code in plan.languages if code and not readers[code]]}
    return render(
        request,
        "manage/pool.html",
        context | {"proposed": campaign.duplicates.filter(state=Duplicate.State.PROPOSED).count()},
    )


@login_required
def duplicates(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    if "search" in request.POST:
        return redirect("job", slug, enqueue(campaign, "duplicates", "Search for duplicates").id)
    if request.POST.get("state") in Duplicate.State.values:
        ids = [one_of(campaign.duplicates.all(), number).id for number in request.POST.getlist("duplicate")]
        decide_duplicates(campaign, ids, request.POST["state"])
        return redirect(request.get_full_path())
    state = request.GET["state"] if request.GET.get("state") in Duplicate.State.values else Duplicate.State.PROPOSED
    page = Paginator(campaign.duplicates.filter(state=state), 50).get_page(request.GET.get("page"))
    stored = campaign.records.filter(key__in=[key for group in page for key in group.keys])
    described = {
        record.id: (
            record.id,
            *headline(record),
            " · ".join(
                filter(None, (as_text(record.further.get(name)) for name in ("authors", "source", "year", "doi")))
            ),
        )
        for record in (own.content for own in stored)
    }
    groups = [(group, [described[key] for key in group.keys]) for group in page]
    context = {"campaign": campaign, "groups": groups, "page": page, "state": state, "states": Duplicate.State.choices}
    return render(request, "manage/duplicates.html", context)
