"""The judging page. One address serves the page, takes its plain form, and answers its script."""

import json
import time
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from assessment.forms.answers import not_given, read_answer
from assessment.models import Assessor, Judgment, Task
from assessment.reports import own_work
from assessment.reports.cards import cards
from assessment.views.access import assessor_in, one_of
from assessment.workflows import tickets
from assessment.workflows.sittings import Sitting, exchange
from pooling import languages

ANSWERS_LIMIT = 100


@require_http_methods(["GET", "HEAD", "POST"])
def judge(request: HttpRequest, slug: str) -> HttpResponse:
    from_script = request.method == "POST" and bool(getattr(request, "htmx", False))
    if not request.user.is_authenticated:
        # The script would follow a redirect, and take the sign-in page for an answer.
        return HttpResponse(status=401) if from_script else redirect_to_login(request.get_full_path())
    assessor = assessor_in(request, slug)
    if from_script:
        return _answer_script(request, assessor)
    if request.method != "POST":
        return _page(request, assessor)
    try:
        if exchange(assessor, [read_answer(assessor, request.POST)]).unknown:
            raise ValidationError(not_given())
    except ValidationError as error:
        return render(request, "judging/refused.html", {"campaign": assessor.campaign, "error": error}, status=400)
    return redirect("judge", slug)


def _page(request: HttpRequest, assessor: Assessor) -> HttpResponse:
    revisit = _revisit(request, assessor)
    sitting = exchange(assessor)
    first = [revisit.task_id] if revisit else []
    deck = cards(assessor, first + [task for task in sitting.tasks if task not in first])
    if revisit:
        deck[0] = deck[0]._replace(own=revisit, note=revisit.note)
    last = own_work.previous(assessor)
    campaign = assessor.campaign
    others = sorted({*campaign.languages, *campaign.readers(), "en"}, key=languages.name)
    context = {
        "badge": tickets.badge(assessor),
        "now": time.time_ns() // 10**6,
        "last": last,
        "back": own_work.previous(assessor, revisit.pair_id) if revisit else last,
        "new_topic": bool(deck and last and last.pair.topic_id != deck[0].topic.id and not revisit),
        "letters": ["J", "K", "L"] if len(campaign.grades) <= 3 else [],
        "flag_languages": others,
        "note_limit": Judgment.NOTE_LIMIT,
    }
    return render(request, "judging/judge.html", _context(assessor, sitting, deck) | context)


def _revisit(request: HttpRequest, assessor: Assessor) -> Judgment | None:
    wanted = request.GET.get("task")
    if wanted is None:
        return None
    task = one_of(Task.objects.filter(history__assessor=assessor), wanted)
    answers = own_work.last_words(assessor, pair=task.pair_id, task__round=task.round, task__rendition=task.rendition)
    if not answers:
        raise Http404
    return answers[0]


def _answer_script(request: HttpRequest, assessor: Assessor) -> HttpResponse:
    if request.POST.get("badge") != tickets.badge(assessor):
        return HttpResponse(status=401)  # Someone else has signed in since that page was opened.
    try:
        sent = json.loads(request.POST.get("answers", "[]"))
    except (ValueError, RecursionError):
        sent = None
    if not isinstance(sent, list) or len(sent) > ANSWERS_LIMIT or not all(isinstance(item, dict) for item in sent):
        return HttpResponseBadRequest()
    answers, refused = [], []
    for item in sent:
        try:
            answers.append(read_answer(assessor, item))
        except ValidationError as error:  # One bad answer must not hold up the others for ever.
            refused.append(error.messages[0])
    sitting = exchange(assessor, answers)
    refused += [not_given()] * sitting.unknown

    have = {ticket.partition(".")[0] for ticket in request.POST.get("have", "").split()}
    wording = str(assessor.campaign.wording)
    if request.POST.get("wording", wording) != wording:
        have = set()  # A topic was edited since those cards were sent.
    deck = cards(assessor, [task for task in sitting.tasks if str(task) not in have])
    response = HttpResponse(render_to_string("judging/dealt.html", _context(assessor, sitting, deck)))
    said = {"hand": sitting.tasks, "refused": refused, "wording": wording, "more": bool(assessor.campaign.reserve)}
    return trigger_client_event(response, "dealt", said, after="swap")


def _context(assessor: Assessor, sitting: Sitting, deck: object) -> dict[str, Any]:
    return {"assessor": assessor, "campaign": assessor.campaign, "sitting": sitting, "deck": deck}
