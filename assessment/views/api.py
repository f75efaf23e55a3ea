"""For scripts: a token in place of a sign-in."""

from django.http import Http404, HttpRequest, JsonResponse
from django.http.response import HttpResponseBase
from django.urls import reverse
from django.views.decorators.csrf import csrf_exempt

from assessment import links
from assessment.models import Campaign, Job
from assessment.views.access import one_of
from assessment.views.manage.overview import download_response
from assessment.workflows import jobs
from assessment.workflows.releases import campaign_for_token
from pooling.formats.values import clean_text

RUN_OPTIONS = ("name", "system", "language", "query_set", "source", "topic_pattern")


@csrf_exempt  # No cookie counts here, so no other site can borrow one.
def api(request: HttpRequest, slug: str, name: str = "", number: int | None = None) -> HttpResponseBase:
    scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not (campaign := campaign_for_token(slug, secret.strip())):
        error = {"error": "Send a token of this campaign, as 'Authorization: Bearer TOKEN'."}
        return JsonResponse(error, status=401, headers={"WWW-Authenticate": "Bearer"})
    try:
        if request.method == "POST" and name == "runs":
            return _upload_run(request, campaign)
        if request.method != "GET":
            return JsonResponse({"error": "Only runs can be posted."}, status=405)
        if number is None:
            return download_response(campaign, name)
        return _state(request, one_of(campaign.jobs.all(), number))
    except Http404:
        return JsonResponse({"error": "There is no such download or job."}, status=404)


def _upload_run(request: HttpRequest, campaign: Campaign) -> JsonResponse:
    given = {option: clean_text(request.GET[option][:1000]) for option in RUN_OPTIONS if option in request.GET}
    unknown = request.GET.keys() - {*RUN_OPTIONS, "replace"}
    if unknown or not given.get("name") or not 0 < int(request.META.get("CONTENT_LENGTH") or 0) <= jobs.UPLOAD_LIMIT:
        options = ", ".join(RUN_OPTIONS[1:])
        error = f"Post the run file as the body, with ?name=NAME. Further options: {options}, replace=true."
        return JsonResponse({"error": error}, status=400)
    parts = iter(lambda: request.read(jobs.PART_SIZE), b"")
    replace = request.GET.get("replace") == "true"
    job = jobs.enqueue(
        campaign, "runs", f"Run {given['name']}, from a script", [("run", parts)], replace=replace, **given
    )
    job.refresh_from_db()
    return _state(request, job, status=202)


def _state(request: HttpRequest, job: Job, status: int = 200) -> JsonResponse:
    address = links.site(request) + reverse("api-job", args=[job.campaign.slug, job.id])
    said = {name: job.result[name] for name in ("report", "error") if name in job.result}
    return JsonResponse({"state": job.state, "url": address} | said, status=status, headers={"Location": address})
