"""Taking an assessor's answers. Whatever arrives twice, late or from a second tab, the last word stands."""

import time
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.db.models import Q
from django.utils import timezone

from assessment.models import Assessor, Campaign, Judgment, Pair, Task, sql
from assessment.workflows.planning import count_batches, plan
from assessment.workflows.records import correct_language
from assessment.workflows.tallies import add_time, add_to_tally, count_tally

Kind, Flag, State = Judgment.Kind, Judgment.Flag, Task.State

# The tasks that are the same work as the one shown: the same pair, round and rendition.
_ALIKE = """
    assessment_task shown JOIN assessment_task task
    ON task.pair_id = shown.pair_id AND task.round = shown.round AND task.rendition = shown.rendition"""
_TASKS = f"""
    SELECT task.id, task.state, task.assessor_id, task.batch_id, pair.id, pair.record, pair.language,
        CASE WHEN task.round = 'practice' THEN 0 ELSE topic.meaning_since END
    FROM {_ALIKE} JOIN assessment_pair pair ON pair.id = shown.pair_id
    JOIN assessment_topic topic ON topic.id = pair.topic_id
    WHERE shown.id = %s ORDER BY task.slot"""
_EARLIER = f"""
    SELECT old.key, old.sequence, old.kind, old.grade, old.note, old.language
    FROM {_ALIKE} JOIN assessment_judgment old ON old.pair_id = shown.pair_id AND old.task_id = task.id
    WHERE shown.id = %s AND old.pair_id = %s AND old.assessor_id = %s ORDER BY old.sequence, old.id"""
_APPEND = """
    INSERT INTO assessment_judgment
    (task_id, pair_id, assessor_id, kind, grade, flag, language, note, seconds, revision, key, sequence, created_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"""
_FINISH = """
    UPDATE assessment_task SET state = %s, assessor_id = %s,
    judgment_id = (SELECT MAX(id) FROM assessment_judgment WHERE pair_id = %s AND assessor_id = %s) WHERE id = %s"""
_COUNT_DOWN = "UPDATE assessment_batch SET remaining = remaining - 1 WHERE id = %s"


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


class UnknownTask(Exception):
    """The task was made after the backup that has since been restored."""


class _Task(NamedTuple):
    id: int
    state: int
    assessor_id: int | None
    batch_id: int | None
    pair_id: int
    record: str
    language: str
    meaning_since: int


class _Earlier(NamedTuple):
    key: UUID | str | None
    sequence: int
    kind: str
    grade: int | None
    note: str
    language: str


def take_answer(assessor: Assessor, answer: Answer) -> None:
    """To be called inside `writing`, with the assessor's tally read there; the caller saves it."""
    alike = [_Task(*row) for row in sql.rows(_TASKS, answer.task_id)]
    shown = next((task for task in alike if task.id == answer.task_id), None)
    if shown is None:
        raise UnknownTask
    earlier = [_Earlier(*row) for row in sql.rows(_EARLIER, shown.id, shown.pair_id, assessor.id)]
    if _is_repeat(answer, earlier):
        return
    now = timezone.now()
    # A sequence from the future would shut out every later correction.
    sequence = min(answer.sequence or 2**62, int(now.timestamp() * 1000))
    is_skip = answer.kind == Kind.SKIP
    overtaken = any(old.sequence > sequence and (is_skip or old.kind != Kind.SKIP) for old in earlier)

    task = next((task for task in alike if task.assessor_id == assessor.id), None)
    finishes = answer.kind == Kind.GRADE or answer.flag == Flag.BROKEN
    if task is None and finishes and not overtaken:
        task = next((task for task in alike if task.state == State.OPEN), None) or _surplus(shown, assessor)
    sql.change(
        _APPEND,
        *((task or shown).id, shown.pair_id, assessor.id),
        *(answer.kind, answer.grade, answer.flag, answer.language, answer.note, answer.seconds, answer.revision),
        *(answer.key and answer.key.hex, sequence, connection.ops.adapt_datetimefield_value(now)),
    )
    if overtaken:
        return
    if task and finishes:
        _finish(assessor, task, answer)
    elif task and is_skip and task.state in Task.PERSONAL:
        Task.objects.filter(id=task.id).update(not_before=Task.SET_ASIDE, turn=time.time_ns())
    elif task and task.state == State.LEASED:
        Task.objects.filter(id=task.id).release()
    elif task and not is_skip:  # Skipping past one's own grade keeps it; flagging takes it back.
        reopen(assessor.campaign, Task.objects.get(id=task.id))
    if answer.flag == Flag.WRONG_LANGUAGE:
        correct_language(assessor.campaign, shown.record, answer.language)
    elif not is_skip and (said := next((old.language for old in reversed(earlier) if old.kind != Kind.SKIP), "")):
        _take_back_language(assessor, shown, said)
    if answer.flag or any(old.kind == Kind.FLAG for old in earlier):
        count_tally(assessor)


def _finish(assessor: Assessor, task: _Task, answer: Answer) -> None:
    state = State.GRADED if answer.kind == Kind.GRADE else State.FLAGGED
    if state == State.GRADED and answer.revision < task.meaning_since:
        state = State.STALE  # The page still showed the topic's earlier meaning.
    sql.change(_FINISH, state.value, assessor.id, task.pair_id, assessor.id, task.id)
    if task.state in Task.UNFINISHED:
        sql.change(_COUNT_DOWN, task.batch_id)
    if task.state not in (State.GRADED, State.FLAGGED):
        add_time(assessor, answer.seconds)
    if task.state == State.ASSIGNED:
        second_sighting = assessor.tasks.filter(pair=task.pair_id, not_before=Task.NOT_YET)
        second_sighting.update(not_before=time.time() + Task.REPEAT_AFTER)
    if task.state in Task.UNFINISHED and task.batch_id and state != State.STALE:
        add_to_tally(assessor, task.language)
    elif task.state != state:
        count_tally(assessor)


def _take_back_language(assessor: Assessor, shown: _Task, said: str) -> None:
    """Another answer after a wrong-language flag withdraws it; unless the record came back in its new language."""
    flags = Judgment.objects.filter(assessor__campaign=assessor.campaign_id, kind=Kind.FLAG, pair__record=shown.record)
    seconded = flags.filter(language=said).exclude(assessor=assessor).exists()
    if said == shown.language and said not in assessor.languages and not seconded:
        correct_language(assessor.campaign, shown.record, None)


def _is_repeat(answer: Answer, earlier: list[_Earlier]) -> bool:
    if answer.key:
        return any(old.key in (answer.key, answer.key.hex) for old in earlier)
    last = earlier[-1] if earlier else None
    return last is not None and answer.kind == Kind.GRADE and (last.grade, last.note) == (answer.grade, answer.note)


def _surplus(shown: _Task, assessor: Assessor) -> _Task:
    """The task went to someone else meanwhile. The work was done all the same, so it gets a task of its own."""
    work = Task.objects.values("pair_id", "round", "rendition").get(id=shown.id)
    task = Task.objects.create(**work, precedence=Task.SURPLUS_PRECEDENCE, assessor=assessor, state=State.LEASED)
    return shown._replace(id=task.id, state=task.state, assessor_id=assessor.id, batch_id=None)


def reopen(campaign: Campaign, task: Task) -> None:
    """Take back a finished task. Planning then decides whether the pair needs it done again."""
    # Without its first sighting, a second would wait for ever.
    twin = Q(pair=task.pair_id, assessor=task.assessor_id, not_before=Task.NOT_YET)
    Task.objects.filter(Q(id=task.id) | twin).update(state=State.WITHDRAWN, assessor=None, judgment=None, not_before=0)
    count_batches([task.batch_id])
    plan(campaign, Pair.objects.filter(id=task.pair_id))
