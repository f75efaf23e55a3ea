"""An assessor's own past answers."""

import time
from collections import Counter
from typing import NamedTuple

from django.db.models import QuerySet

from assessment.models import Assessor, Judgment, Task, Topic
from assessment.reports.cards import headline
from assessment.workflows import tickets

Kind = Judgment.Kind


class Entry(NamedTuple):
    judgment: Judgment
    ticket: str
    title: str
    language: str


def _open_to_view(assessor: Assessor) -> QuerySet[Judgment]:
    """While a second sighting is due, the first grade is withheld: looking it up would fake the agreement."""
    due = assessor.tasks.filter(purpose=Task.Purpose.REPEAT, state=Task.State.ASSIGNED, not_before__lte=time.time())
    first = assessor.tasks.filter(pair__in=due.values("pair"), purpose=Task.Purpose.REPEAT)
    withheld = first.exclude(state=Task.State.ASSIGNED)
    return assessor.judgments.filter(pair__language__gt="").exclude(task__in=withheld)


def last_words(assessor: Assessor, **filters: object) -> list[Judgment]:
    """Per pair, the answer that counts, newest first. A skip counts only where there is nothing else."""
    answers = _open_to_view(assessor).filter(**filters).select_related("pair", "task")
    last: dict[tuple[int, str, str], Judgment] = {}
    for answer in answers.order_by("sequence", "id"):
        key = (answer.pair_id, answer.task.round, answer.task.rendition)
        if key not in last or answer.kind != Kind.SKIP or last[key].kind == Kind.SKIP:
            last[key] = answer
    return sorted(last.values(), key=lambda answer: -answer.id)


def previous(assessor: Assessor, before_pair: int | None = None) -> Judgment | None:
    """The latest answer; or the one before the assessor first met `before_pair`, which makes Back a straight line."""
    answers = _open_to_view(assessor).select_related("pair").order_by("-id")
    if before_pair and (first := answers.filter(pair=before_pair).last()):
        answers = answers.filter(id__lt=first.id)
    return answers.first()


def topics_met(assessor: Assessor) -> list[tuple[Topic, int]]:
    pairs = _open_to_view(assessor).values_list("pair__topic", "pair").distinct()
    met = Counter(topic for topic, _ in pairs)
    return [(topic, met[topic.id]) for topic in assessor.campaign.topics.all() if topic.id in met]


def entries(assessor: Assessor, answers: list[Judgment]) -> list[Entry]:
    campaign = assessor.campaign
    stored = campaign.records.filter(key__in={answer.pair.record for answer in answers})
    titles = {record.key: headline(record.content) for record in stored}
    revisions = dict(
        campaign.topics.filter(id__in={answer.pair.topic_id for answer in answers}).values_list("id", "revision")
    )
    return [
        Entry(
            answer,
            tickets.issue(assessor, answer.task_id, revisions[answer.pair.topic_id]),
            *titles[answer.pair.record],
        )
        for answer in answers
    ]
