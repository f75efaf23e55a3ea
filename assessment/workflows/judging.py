"""Taking an assessor's answers. Whatever arrives twice, late or from a second tab, the last word stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from django.db.models import F
from django.utils import timezone

from assessment.models import Assessor, Batch, Campaign, Judgment, Pair, Task
from assessment.workflows.planning import count_batches, plan
from assessment.workflows.records import correct_language
from assessment.workflows.tallies import add_to_tally, count_tally

Kind, Flag, State = Judgment.Kind, Judgment.Flag, Task.State


@dataclass
class Answer:
    task_id: int
    revision: int
    kind: str
    grade: int | None = None
    flag: str = ""
    language: str = ""
    note: str = ""
    seconds: float | None = None
    key: UUID | None = None  # A plain form has neither this nor a sequence.
    sequence: int | None = None


def take_answer(assessor: Assessor, answer: Answer) -> None:
    """To be called inside `writing`, with the assessor read there; the caller saves the assessor's tally."""
    shown = Task.objects.select_related("pair").get(id=answer.task_id)
    alike = {"round": shown.round, "rendition": shown.rendition}
    met = Judgment.objects.filter(pair=shown.pair_id, assessor=assessor).select_related("task").order_by("id")
    earlier = [old for old in met if (old.task.round, old.task.rendition) == (shown.round, shown.rendition)]
    if _is_repeat(answer, earlier):
        return
    now = timezone.now()
    # A sequence from the future would shut out every later correction.
    sequence = min(answer.sequence or 2**62, int(now.timestamp() * 1000))
    is_skip = answer.kind == Kind.SKIP
    overtaken = any(old.sequence > sequence and (is_skip or old.kind != Kind.SKIP) for old in earlier)

    siblings = Task.objects.filter(pair=shown.pair_id, **alike)
    task = shown if shown.assessor_id == assessor.id else siblings.filter(assessor=assessor).first()
    holds = answer.kind == Kind.GRADE or answer.flag == Flag.BROKEN
    if task is None and holds and not overtaken:
        task = siblings.filter(state=State.OPEN).order_by("slot").first() or _surplus(shown, assessor)
    judgment = Judgment.objects.create(
        task=task or shown,
        pair_id=shown.pair_id,
        assessor=assessor,
        kind=answer.kind,
        grade=answer.grade,
        flag=answer.flag,
        language=answer.language,
        note=answer.note,
        seconds=answer.seconds,
        revision=answer.revision,
        key=answer.key,
        sequence=sequence,
        created_at=now,
    )
    if overtaken:
        return
    if task and holds:
        _finish(assessor, task, shown.pair, judgment)
    elif task and (task.state == State.LEASED or not is_skip):  # Skipping past one's own grade keeps it.
        _give_up(assessor, task)
    if answer.flag == Flag.WRONG_LANGUAGE:
        correct_language(assessor.campaign, shown.pair.record, answer.language)
    if answer.flag:
        count_tally(assessor)


def _is_repeat(answer: Answer, earlier: Sequence[Judgment]) -> bool:
    if answer.key:
        return any(old.key == answer.key for old in earlier)
    # A second skip is news: it sends the pair to the end once more.
    content = ("kind", "grade", "flag", "language", "note")
    same = bool(earlier) and all(getattr(earlier[-1], name) == getattr(answer, name) for name in content)
    return same and answer.kind == Kind.GRADE


def _surplus(shown: Task, assessor: Assessor) -> Task:
    """The task went to someone else meanwhile. The work was done all the same, so it gets a task of its own."""
    return Task.objects.create(
        pair_id=shown.pair_id,
        round=shown.round,
        rendition=shown.rendition,
        precedence=Task.SURPLUS_PRECEDENCE,
        assessor=assessor,
        state=State.LEASED,
    )


def _finish(assessor: Assessor, task: Task, pair: Pair, judgment: Judgment) -> None:
    state = State.GRADED if judgment.kind == Kind.GRADE else State.FLAGGED
    Task.objects.filter(id=task.id).update(state=state, assessor=assessor, judgment=judgment)
    if task.state in Task.UNFINISHED:
        Batch.objects.filter(id=task.batch_id or 0).update(remaining=F("remaining") - 1)
        add_to_tally(assessor, pair.language, judgment.seconds)


def _give_up(assessor: Assessor, task: Task) -> None:
    if task.state == State.LEASED:
        Task.objects.filter(id=task.id).release()
    else:
        reopen(assessor.campaign, task)


def reopen(campaign: Campaign, task: Task) -> None:
    """Take back a finished task. Planning then decides whether the pair needs it done again."""
    Task.objects.filter(id=task.id).update(state=State.WITHDRAWN, assessor=None, judgment=None)
    count_batches([task.batch_id])
    plan(campaign, Pair.objects.filter(id=task.pair_id))
