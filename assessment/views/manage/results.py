"""A lead's pages of results. The reports are imported on demand, since they load pandas."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse

from assessment.forms.campaigns import as_form_error
from assessment.forms.results import ChoicesForm
from assessment.models import Campaign
from assessment.reports.results.choices import REPORTS, WHOLE, Report
from assessment.views.access import campaign_led
from assessment.views.files import attachment
from assessment.workflows.jobs import enqueue

if TYPE_CHECKING:
    from assessment.reports.results.study import Study

LISTS = Report("Lists", ("a", "b", "depth", "rule", "assessor", "by_publication", "by"), ("run",))
TABLE_FORMATS = {"csv": "csv", "xlsx": "xlsx", "tex": "latex"}


def _study(campaign: Campaign, form: ChoicesForm) -> "Study":
    from assessment.reports.results.study import Study

    kept = {name: value for name, value in asdict(form.choices()).items() if value}
    addresses = {page: reverse(page, args=[campaign.slug]) for page in ("lists", "significance")}

    def link(page: str, anchor: str = "", **changes: str) -> str:
        return f"{addresses[page]}?{urlencode(kept | changes)}{anchor and '#'}{anchor}"

    return Study(campaign, form.choices(), link)


def _context(request: HttpRequest, campaign: Campaign, form: ChoicesForm) -> dict[str, Any]:
    carried = {name: value for name, value in request.GET.items() if value and name in WHOLE.choices}
    return {"campaign": campaign, "form": form, "reports": REPORTS, "carried": urlencode(carried)}


@login_required
def results(request: HttpRequest, slug: str, report: str) -> HttpResponseBase:
    from assessment.reports.results import exhibits, pages

    campaign = campaign_led(request, slug)
    form = ChoicesForm(request.GET, campaign, REPORTS[report])
    context = _context(request, campaign, form) | {"title": REPORTS[report].title}
    if form.is_valid():
        with as_form_error(form):
            study = _study(campaign, form)
            if "file" in request.GET:
                return _file(study, report, *request.GET["file"].rpartition(".")[::2])
            slow = "slow" in request.GET
            made = exhibits.for_reading(study, report, slow)
            context["sections"] = [pages.section(part, own, part.name, drawn=slow) for part, own in made]
            if slow:
                return render(request, "results/sections.html", context)
            context["caveats"] = exhibits.caveats(study, report)
            context["later"] = any(part.slow_if and part.slow_if(study) for part in exhibits.parts(report))
            context["further"] = [part.name for part in exhibits.parts(report) if not part.title]
    return render(request, "results/page.html", context, status=400 if form.errors else 200)


def _file(study: "Study", report: str, name: str, extension: str) -> HttpResponseBase:
    """One exhibit's table or figure."""
    from assessment.reports.results import exhibits, pages
    from pooling import figures

    if not (part := next((part for part in exhibits.parts(report) if part.name == name), None)):
        raise Http404
    exhibit, file_name = exhibits.named(study, report, name), f"{study.campaign.slug}-{report}-{name}.{extension}"
    if extension in TABLE_FORMATS:
        return attachment(file_name, [exhibits.rendered(study, report, exhibit, TABLE_FORMATS[extension])])
    if exhibit.figure and extension == "pdf":
        return attachment(file_name, [figures.pdf(exhibit.figure)])
    if extension != "html":
        raise Http404
    return HttpResponse(pages.figure(part, exhibit))


@login_required
def lists(request: HttpRequest, slug: str) -> HttpResponse:
    from assessment.reports.results.side_by_side import side_by_side

    campaign = campaign_led(request, slug)
    form = ChoicesForm(request.GET, campaign, LISTS)
    topics = list(campaign.topics.all())
    topic = next((own for own in topics if request.GET.get("topic", own.key) == own.key), None)
    context = _context(request, campaign, form) | {"topics": topics, "topic": topic}
    if form.is_valid() and topic and campaign.runs.exists():
        with as_form_error(form):
            study = _study(campaign, form)
            conditions = list(study.labels["condition"].unique())
            a = study.choices.a or conditions[-1]
            own = study.labels.loc[study.labels["run"] == a, "condition"]
            b = study.choices.b or next(iter(own), conditions[0])
            names = list(dict.fromkeys([*conditions, *study.labels["run"]]))
            context |= {"rows": side_by_side(study, topic, a, b), "sides": [("a", a), ("b", b)], "names": names}
    return render(request, "results/lists.html", context, status=400 if form.errors else 200)


@login_required
def download(request: HttpRequest, slug: str) -> HttpResponse:
    from assessment.reports.results.methods import methods

    campaign = campaign_led(request, slug)
    form = ChoicesForm(request.POST if request.method == "POST" else request.GET, campaign, WHOLE)
    context = _context(request, campaign, form)
    if form.is_valid():
        with as_form_error(form):
            study = _study(campaign, form)
            if request.method == "POST":
                return redirect("job", slug, enqueue(campaign, "report", "Report", choices=asdict(study.choices)).id)
            if getattr(request, "htmx", False):
                return render(request, "results/methods.html", {"methods": methods(study)})
    return render(request, "results/download.html", context, status=400 if form.errors else 200)
