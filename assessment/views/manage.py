"""A lead's overview, downloads, and the records that wait for them."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header

from assessment.reports import flags
from assessment.reports.cards import headline
from assessment.views.access import campaign_led, signed_in
from assessment.workflows.flags import reopen_broken
from assessment.workflows.records import correct_language
from pooling import languages
from pooling.errors import InputError

DOWNLOADS: dict[str, tuple[str, dict[str, Any]]] = {
    "qrels": ("qrels", {}),
    "binary-qrels": ("qrels", {"binary": True}),
    "judgments": ("judgments", {}),
    "pseudonymous-judgments": ("judgments", {"pseudonyms": True}),
    "history": ("history", {}),
    "pool": ("pool", {}),
    "topics": ("topics", {}),
    "records": ("records", {}),
    "runs": ("runs", {"format": "csv"}),
}


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, so that a server which only assessors use never loads pandas.
    from assessment.reports import agreement
    from assessment.reports.progress import Progress

    campaign = campaign_led(request, slug)
    progress = Progress(campaign)
    context = {
        "campaign": campaign,
        "totals": progress.totals,
        "obstacles": progress.obstacles(),
        "flags": len(flags.open_flags(campaign)),
        "languages": progress.by_language().to_dict("records"),
        "assessors": progress.by_assessor().to_dict("records"),
        "topics": progress.by_topic().to_dict("records"),
        "agreement": agreement.between_people(campaign),
    }
    return render(request, "manage/overview.html", context)


@login_required
def export(request: HttpRequest, slug: str, name: str) -> HttpResponseBase:
    from assessment.reports.downloads import Choices, download

    campaign = campaign_led(request, slug)
    if name not in DOWNLOADS:
        raise Http404
    what, choices = DOWNLOADS[name]
    ((file_name, chunks),) = download(campaign, what, Choices(**choices)).files
    if name != what:
        file_name = f"{name.partition('-')[0]}-{file_name}"
    kind = "text/csv" if file_name.endswith(".csv") else "text/plain"
    headers = {"Content-Disposition": content_disposition_header(True, file_name)}
    return StreamingHttpResponse(chunks, content_type=f"{kind}; charset=utf-8", headers=headers)


@login_required
def waiting(request: HttpRequest, slug: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    if request.method == "POST":
        key = request.POST.get("record", "")
        if "\0" in key or not campaign.records.filter(key=key).exists():
            raise Http404
        try:
            if "reopen" in request.POST:
                reopen_broken(campaign, key, signed_in(request))
                messages.success(request, f"{key} will be handed out again.")
            else:
                code = languages.resolve(request.POST.get("language", ""))
                correct_language(campaign, key, code)
                messages.success(request, f"{key} now goes to those who read {languages.name(code)}.")
        except InputError as error:
            messages.error(request, str(error))
        return redirect("waiting", slug)
    rows, total = flags.waiting(campaign)
    listed = [(row, *headline(row.record.content)) for row in rows]
    return render(request, "manage/waiting.html", {"campaign": campaign, "rows": listed, "total": total})
