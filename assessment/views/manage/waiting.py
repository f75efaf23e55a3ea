"""The records that wait for a lead."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.reports import flags
from assessment.reports.cards import headline
from assessment.views.access import campaign_led, signed_in
from assessment.workflows.decisions import reopen_broken
from assessment.workflows.records import correct_language
from pooling import languages
from pooling.errors import InputError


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
