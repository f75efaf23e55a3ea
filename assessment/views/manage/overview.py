"""A lead's dashboard and downloads."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from assessment.models import Campaign
from assessment.reports import flags
from assessment.reports.results.choices import REPORTS
from assessment.reports.spending import spending
from assessment.views.access import campaign_led
from assessment.views.files import attachment

DOWNLOADS: dict[str, tuple[str, dict[str, Any]]] = {
    "qrels": ("qrels", {}),
    "binary-qrels": ("qrels", {"binary": True}),
    "publication-qrels": ("qrels", {"by_publication": True}),
    "publication-runs": ("runs", {"by_publication": True, "format": "csv"}),
    **{name: (name, {}) for name in REPORTS},
    "progress": ("progress", {}),
    "judgments": ("judgments", {}),
    "pseudonymous-judgments": ("judgments", {"pseudonyms": True}),
    "history": ("history", {}),
    "pool": ("pool", {}),
    "unjudged": ("unjudged", {}),
    "topics": ("topics", {}),
    "records": ("records", {}),
    "solr": ("solr", {}),
    "runs": ("runs", {"format": "csv"}),
}


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, so that a server which only assessors use never loads pandas.
    from assessment.reports import agreement
    from assessment.reports.dashboard import Dashboard

    campaign = campaign_led(request, slug)
    if campaign.state == Campaign.State.SETUP and not campaign.pairs.exists():
        return redirect("setup", slug)
    dashboard = Dashboard(campaign, timezone.now())
    context = {
        "campaign": campaign,
        "dashboard": dashboard,
        "totals": dashboard.progress.totals,
        "alerts": dashboard.progress.obstacles() + dashboard.alerts(),
        "refresh": max(30, dashboard.progress.totals["pairs"] // 3000),  # Seconds; a fortieth of them is work.
        "spending": spending(campaign),
        "flags": len(flags.open_flags(campaign)),
        "languages": dashboard.by_language,
    }
    if getattr(request, "htmx", False):
        return render(request, "manage/dashboard.html", context)
    return render(
        request, "manage/overview.html", context | {"agreement": agreement.between_people(campaign, dashboard.grades)}
    )


@login_required
def export(request: HttpRequest, slug: str, name: str) -> HttpResponseBase:
    return download_response(campaign_led(request, slug), name)


def download_response(campaign: Campaign, name: str) -> HttpResponseBase:
    from assessment.reports.downloads import Choices, download

    release = {
        f"release-{number}{end}": (what, {"release": number})
        for number in campaign.releases.values_list("number", flat=True)
        for what, end in (("qrels", ""), ("unjudged", "-unjudged"))
    }
    if not (known := (DOWNLOADS | release).get(name)):
        raise Http404
    ((file_name, chunks),) = download(campaign, known[0], Choices(**known[1])).files
    if name in DOWNLOADS and name != known[0]:
        file_name = f"{name.partition('-')[0]}-{file_name}"
    return attachment(file_name, chunks)
