"""An assessor's second thoughts: past answers, and topics handed back."""

from django.contrib.auth.decorators import login_required
from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from assessment.forms.answers import not_given, read_answer
from assessment.models import Assessor, Task, Topic
from assessment.reports import own_work
from assessment.views.access import assessor_in
from assessment.workflows import sittings


@login_required
def history(request: HttpRequest, slug: str) -> HttpResponse:
    assessor = assessor_in(request, slug)
    campaign = assessor.campaign
    if request.method == "POST":
        try:
            answer = read_answer(assessor, request.POST)
            if sittings.exchange(assessor, [answer], hand_size=0).unknown:
                raise ValidationError(not_given())
        except ValidationError as error:
            return render(request, "judging/refused.html", {"campaign": campaign, "error": error}, status=400)
        return redirect(f"{request.get_full_path()}#pair-{Task.objects.get(id=answer.task_id).pair_id}")

    topics = own_work.topics_met(assessor)
    latest = own_work.previous(assessor)
    topic = _topic(assessor, request.GET["topic"]) if "topic" in request.GET else latest and latest.pair.topic
    answers = own_work.last_words(assessor, pair__topic=topic) if topic else []
    shown = request.GET.get("show", "")
    chosen = [answer for answer in answers if shown in ("", answer.kind, str(answer.grade))]
    # In the order of judging, so that a row stays in its place when its grade changes.
    page = Paginator(sorted(chosen, key=lambda answer: answer.task.shuffle), 100).get_page(request.GET.get("page"))
    context = {
        "assessor": assessor,
        "campaign": campaign,
        "topics": topics,
        "topic": topic,
        "shown": shown,
        "page": page,
        "entries": own_work.entries(assessor, list(page)),
        "handed_back": campaign.topics.filter(id__in=assessor.handed_back),
    }
    return render(request, "judging/history.html", context)


@login_required
@require_POST
def hand_back(request: HttpRequest, slug: str) -> HttpResponse:
    assessor = assessor_in(request, slug)
    sittings.hand_back(assessor, _topic(assessor, request.POST.get("topic", "")).id, undo="undo" in request.POST)
    return redirect("judge", slug)


def _topic(assessor: Assessor, key: str) -> Topic:
    if "\0" in key or not (topic := assessor.campaign.topics.filter(key=key).first()):
        raise Http404
    return topic
