"""Who gets which task next."""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef

from assessment.models import Assessor, Batch, Judgment, Task, sql

State = Task.State

HAND_SIZE = 8
LEASE_SECONDS = 30 * 60  # Of an assessor's silence, after which others may take what they hold.

# What is due comes in the order of turns: the rounds, then stale grades, then leases.
_HELD = f"""
    SELECT id FROM assessment_task
    WHERE assessor_id = %s AND state IN ({State.LEASED}, {State.ASSIGNED}, {State.STALE})
    AND (state = {State.LEASED} OR (NOT parked AND not_before BETWEEN 0 AND %s)) ORDER BY turn, id LIMIT {HAND_SIZE}"""
# Open tasks of a batch, on pairs whose original the assessor has neither answered nor holds in the main round.
_FRESH = f"""
    SELECT id FROM assessment_task task WHERE batch_id = %s AND state = {State.OPEN}
    AND NOT EXISTS (
        SELECT 1 FROM assessment_task own WHERE own.pair_id = task.pair_id
        AND own.round = task.round AND own.rendition = task.rendition
        AND (own.assessor_id = %s OR EXISTS (
            SELECT 1 FROM assessment_judgment old
            WHERE old.pair_id = own.pair_id AND old.assessor_id = %s AND old.task_id = own.id)))
    ORDER BY shuffle LIMIT %s"""
_LEASE = f"""
    UPDATE assessment_task SET state = {State.LEASED}, assessor_id = %s, turn = %s
    WHERE id = %s AND state = {State.OPEN}"""

_BATCHES = "SELECT id, topic_id, language, slot, owner_id, remaining FROM assessment_batch WHERE campaign_id = %s"
_TAKE = "UPDATE assessment_batch SET owner_id = %s WHERE id = %s AND owner_id IS NULL"


class _Batch(NamedTuple):
    id: int
    topic: int
    language: str
    slot: int
    owner: int | None
    remaining: int


class Colleague(NamedTuple):
    """What dealing needs to know of each assessor."""

    id: int
    languages: list[str]
    tally: dict[str, Any]
    handed_back: list[int]
    batch_id: int | None
    seen_at: float


def deal(assessor: Assessor, colleagues: Sequence[Colleague], size: int) -> list[int]:
    """The tasks to show, in order: those the assessor holds, topped up to `size`. To be called inside `writing`."""
    hand = [task_id for (task_id,) in sql.rows(_HELD, assessor.id, time.time())]
    turn = time.time_ns()
    while len(hand) < size:
        for task_id in _fresh(assessor, assessor.batch_id, size - len(hand)):
            if sql.change(_LEASE, assessor.id, turn + len(hand), task_id):
                hand.append(task_id)
        if len(hand) < size and not _move_on(assessor, colleagues):
            return hand + _set_aside(assessor)[: size - len(hand)]
    return hand


def give_up_work(assessor: Assessor, topic_id: int | None = None) -> None:
    """Free the assessor's leases and batches for others: all, or one topic's. To be called inside `writing`."""
    batches = Batch.objects.filter(campaign=assessor.campaign_id, owner=assessor)
    leased = assessor.tasks.filter(state=State.LEASED)
    if topic_id is not None:
        batches, leased = batches.filter(topic=topic_id), leased.filter(pair__topic=topic_id)
    leased.release()
    batches.update(owner=None)


def _fresh(assessor: Assessor, batch_id: int | None, most: int) -> list[int]:
    return [task_id for (task_id,) in sql.rows(_FRESH, batch_id, assessor.id, assessor.id, most)]


def _move_on(assessor: Assessor, colleagues: Sequence[Colleague]) -> bool:
    """Choose the assessor's next batch. False if none has anything new for them."""
    others = [other for other in colleagues if other.id != assessor.id and other.seen_at]
    idle = [other.id for other in others if other.seen_at < time.time() - LEASE_SECONDS]
    if idle:
        Task.objects.filter(assessor__in=idle, state=State.LEASED).release()

    batches = list(map(_Batch._make, sql.rows(_BATCHES, assessor.campaign_id)))
    topics = {batch.id: batch.topic for batch in batches}
    here = topics.get(assessor.batch_id or 0)
    busy = {topics.get(other.batch_id or 0) for other in others if other.id not in idle}
    candidates = [
        batch
        for batch in batches
        if batch.remaining > 0 and batch.language in assessor.languages and batch.topic not in assessor.handed_back
    ]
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
        if _fresh(assessor, batch.id, 1):
            sql.change(_TAKE, assessor.id, batch.id)
            assessor.batch_id = batch.id
            return True
    return False


def _set_aside(assessor: Assessor) -> list[int]:
    """What the assessor skipped, oldest first. It is shown without a lease, so that others can still take it."""
    answers = assessor.judgments.filter(task__round=Task.Round.MAIN, task__rendition="")
    passed = answers.filter(kind__in=[Judgment.Kind.SKIP, Judgment.Kind.FLAG])
    last_words: dict[int, str] = {}
    for pair, flag in passed.order_by("id").values_list("pair", "flag"):
        before = last_words.pop(pair, "")
        last_words[pair] = flag or before  # A skip moves the pair to the end, and withdraws no flag.
    held = Task.objects.main().filter(pair=OuterRef("pair"), assessor=assessor)
    waiting = Task.objects.filter(
        ~Exists(held), state=State.OPEN, pair__in=passed.values("pair"), pair__language__in=assessor.languages
    )
    tasks = dict(waiting.exclude(pair__topic__in=assessor.handed_back).order_by("-slot").values_list("pair", "id"))
    personal = assessor.tasks.personal().filter(not_before=Task.SET_ASIDE)
    # A flagged pair is here only if it moved to another of their languages, or if the lead reopened it.
    returning = [tasks[pair] for pair, flag in last_words.items() if pair in tasks and flag != Judgment.Flag.UNDECIDED]
    return [*personal.order_by("turn").values_list("id", flat=True), *returning]
