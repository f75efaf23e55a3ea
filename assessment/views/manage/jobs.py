"""Uploads, their preview, and the page of any background job."""

from collections.abc import Iterator

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from assessment.forms.uploads import KINDS, OptionsForm
from assessment.models import Job
from assessment.views.access import campaign_led, one_of
from assessment.views.files import attachment
from assessment.workflows import jobs
from pooling.errors import some
from pooling.formats.values import clean_text


@login_required
@require_POST
def upload(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    campaign = campaign_led(request, slug)
    if kind not in KINDS:
        raise Http404
    files = request.FILES.getlist("files")
    if not files or sum(file.size or 0 for file in files) > jobs.UPLOAD_LIMIT:
        messages.error(
            request, f"Choose one or more files, of {jobs.UPLOAD_LIMIT // 2**20} MB at most. They may be gzipped."
        )
        return redirect("setup", slug)
    named = [(clean_text(file.name or "")[-80:].lstrip(".") or "file", _parts(file)) for file in files]
    title = f"Import of {'a Compa file' if kind == 'compa' else kind}: {some(name for name, _ in named)}"
    language = clean_text(request.POST.get("language", "")[:80])
    said = {"language": language} if "language" in KINDS[kind] else {}
    return redirect("job", slug, jobs.enqueue(campaign, kind, title, named, preview=True, **said).id)


def _parts(file: "UploadedFile[bytes]") -> Iterator[bytes]:
    return iter(lambda: file.read(jobs.PART_SIZE), b"")


@login_required
def job(request: HttpRequest, slug: str, number: int) -> HttpResponseBase:
    campaign = campaign_led(request, slug)
    job = one_of(campaign.jobs.all(), number)
    if getattr(request, "htmx", False):
        return HttpResponseClientRefresh() if job.is_over else render(request, "manage/job_progress.html", {"job": job})
    if "download" in request.GET and job.kind == "report" and (made := job.parts.first()):
        return attachment(made.path, [bytes(made.data)])
    form = None
    if job.is_over and "files" in job.options and (job.is_preview or job.state == Job.State.FAILED):
        form = OptionsForm(request.POST or None, job)
        if "discard" in request.POST:
            job.delete()
            return redirect("setup", slug)
        if form.is_valid():
            # Only what the lead has seen a preview of is imported.
            confirmed = "confirm" in request.POST and job.state == Job.State.DONE and not form.has_changed()
            jobs.requeue(job, {"files": job.options["files"], "preview": not confirmed} | form.options())
    if request.method == "POST" and not (form and form.errors):
        return redirect("job", slug, number)
    sample = job.result.get("sample", [])
    headers = list(dict.fromkeys(name for row in sample for name, _ in row))
    rows = [[dict(row).get(name, "") for name in headers] for row in sample]
    return render(
        request, "manage/job.html", {"campaign": campaign, "job": job, "form": form, "headers": headers, "rows": rows}
    )
