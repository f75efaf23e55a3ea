"""Who gets which task next."""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef
from django.utils import timezone

from assessment.models import Assessor, Batch, Judgment, Task
from assessment.models.tasks import TaskQuerySet

State = Task.State

LEASE_LAPSES_AFTER = timedelta(minutes=30)


def deal(assessor: Assessor, colleagues: Sequence[Assessor], size: int) -> list[int]:
    """The tasks to show, in order: those the assessor holds, topped up to `size`. To be called inside `writing`."""
    hand = list(assessor.tasks.filter(state=State.LEASED).order_by("turn").values_list("id", flat=True))
    while len(hand) < size:
        fresh = _fresh(assessor).filter(batch=assessor.batch_id).order_by("shuffle").values_list("id", flat=True)
        for task_id in fresh[: size - len(hand)] if assessor.batch_id else ():
            claim = Task.objects.filter(id=task_id, state=State.OPEN)
            turn = time.time_ns()
            if claim.update(state=State.LEASED, assessor=assessor, turn=turn):
                hand.append(task_id)
        if len(hand) < size and not _move_on(assessor, colleagues):
            return hand + _set_aside(assessor)[: size - len(hand)]
    return hand


def _open_to(assessor: Assessor) -> TaskQuerySet:
    held = Task.objects.filter(pair=OuterRef("pair"), assessor=assessor)
    return Task.objects.filter(~Exists(held), state=State.OPEN)


def _fresh(assessor: Assessor) -> TaskQuerySet:
    return _open_to(assessor).filter(~Exists(Judgment.objects.filter(pair=OuterRef("pair"), assessor=assessor)))


def _move_on(assessor: Assessor, colleagues: Sequence[Assessor]) -> bool:
    """Choose the assessor's next batch. False if none has anything new for them."""
    others = [other for other in colleagues if other.id != assessor.id and other.seen_at]
    since = timezone.now() - LEASE_LAPSES_AFTER
    idle = [other.id for other in others if other.seen_at and other.seen_at < since]
    Task.objects.filter(assessor__in=idle, state=State.LEASED).release()

    batches = Batch.objects.filter(campaign=assessor.campaign_id)
    places = {other.batch_id for other in others if other.id not in idle}
    topics = dict(batches.filter(id__in=filter(None, [assessor.batch_id, *places])).values_list("id", "topic"))
    here, busy = topics.get(assessor.batch_id or 0), {topics.get(place or 0) for place in places}
    readable = batches.filter(remaining__gt=0, language__in=assessor.languages).exclude(topic__in=assessor.handed_back)
    candidates: list[Any] = list(readable.values_list("id", "topic", "language", "slot", "owner", named=True))
    # Sharing a batch comes last; before that, finishing the topic, then what was begun, then a quiet topic.
    candidates.sort(
        key=lambda batch: (
            batch.owner not in (None, assessor.id),
            batch.topic != here,
            batch.owner != assessor.id,
            batch.topic != here and batch.topic in busy,
            assessor.languages.index(batch.language),
            batch.topic,
            batch.slot,
        )
    )
    for batch in candidates:
        if _fresh(assessor).filter(batch=batch.id).exists():
            batches.filter(id=batch.id, owner=None).update(owner=assessor)
            assessor.batch_id = batch.id
            return True
    return False


def _set_aside(assessor: Assessor) -> list[int]:
    """What the assessor skipped, oldest first. It is shown without a lease, so that others can still take it."""
    passed = assessor.judgments.filter(kind__in=[Judgment.Kind.SKIP, Judgment.Kind.FLAG])
    last_words: dict[int, str] = {}
    for pair, flag in passed.order_by("-id").values_list("pair", "flag"):
        last_words.setdefault(pair, flag)
    waiting = _open_to(assessor).filter(pair__in=passed.values("pair"), pair__language__in=assessor.languages)
    tasks = dict(waiting.exclude(pair__topic__in=assessor.handed_back).order_by("-slot").values_list("pair", "id"))
    # A flagged pair is here only if it moved to another of their languages, or if the lead reopened it.
    return [
        tasks[pair] for pair, flag in reversed(last_words.items()) if pair in tasks and flag != Judgment.Flag.UNDECIDED
    ]
