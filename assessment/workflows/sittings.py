"""One exchange with an assessor's browser: take the answers, then deal the next tasks."""

import json
import time
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from assessment.models import Assessor, Campaign, sql
from assessment.workflows.claiming import HAND_SIZE, Colleague, deal, give_up_work
from assessment.workflows.judging import Answer, UnknownTask, take_answer
from assessment.workflows.meanings import replan_topics
from assessment.workflows.transactions import writing
from pooling.shares import Reader, share_left

# Someone who is not at work reads nothing, as far as dealing goes.
_COLLEAGUES = """
    SELECT id, CASE WHEN status = 'active' AND NOT excluded THEN languages ELSE '[]' END,
        tally, handed_back, batch_id, seen_at
    FROM assessment_assessor WHERE campaign_id = %s"""
_WORK = """
    SELECT language, SUM(CASE WHEN slot = 0 THEN size ELSE 0 END), SUM(remaining)
    FROM assessment_batch WHERE campaign_id = %s GROUP BY language"""
_SAVE = "UPDATE assessment_assessor SET batch_id = %s, seen_at = %s, tally = %s WHERE id = %s"


class Sitting(NamedTuple):
    tasks: list[int]
    done: int
    left: int  # Of the assessor's share.
    seconds_each: float | None  # None until there is something to go by.
    unknown: int  # Answers that were not stored, since their tasks do not exist.


def exchange(assessor: Assessor, answers: Sequence[Answer] = (), hand_size: int = HAND_SIZE) -> Sitting:
    with writing(assessor.campaign_id):
        rows = sql.rows(_COLLEAGUES, assessor.campaign_id)
        # Answers change the assessor's own tally, so theirs must not be a shared one.
        colleagues = [(_colleague if row[0] == assessor.id else _known_colleague)(row) for row in rows]
        # Another tab may have moved on since this request read its assessor.
        me = next(colleague for colleague in colleagues if colleague.id == assessor.id)
        _, _, assessor.tally, assessor.handed_back, assessor.batch_id, _ = me
        assessor.languages = me.languages or assessor.languages
        unknown = 0
        for answer in answers:
            try:
                take_answer(assessor, answer)
            except UnknownTask:
                unknown += 1
        work = [row for row in sql.rows(_WORK, assessor.campaign_id) if row[0] in me.languages]
        readers = {code: [other for other in colleagues if code in other.languages] for code in me.languages}
        # Near the end, reading ahead must not take the last tasks from under a colleague.
        even = sum(left // len(readers[code]) for code, _, left in work)
        personal = me.tally.get("personal", 0)
        at_work = me.languages and assessor.campaign.state == Campaign.State.OPEN
        tasks = deal(assessor, colleagues, min(hand_size, max(1, even + personal))) if at_work else []
        sql.change(_SAVE, assessor.batch_id, time.time(), json.dumps(me.tally), me.id)

    share = sum(
        share_left(_reader(me, code, pairs), [_reader(other, code, pairs) for other in readers[code]], left)
        for code, pairs, left in work
    )
    share += sum(assessor.campaign.reserve.get(code, 0) // len(readers[code]) for code in me.languages)
    timed = me.tally.get("timed", 0)
    return Sitting(
        tasks,
        done=sum(me.tally.get("done", {}).values()) + me.tally.get("besides", 0),
        left=share + personal if tasks else 0,
        seconds_each=me.tally["seconds"] / timed if timed >= 3 else None,
        unknown=unknown,
    )


def _colleague(row: tuple[Any, ...]) -> Colleague:
    pk, languages, tally, handed_back, batch_id, seen_at = row
    return Colleague(pk, json.loads(languages), json.loads(tally), json.loads(handed_back), batch_id, seen_at)


_known_colleague = lru_cache(maxsize=1024)(_colleague)  # From one exchange to the next, only one row changes.


def _reader(colleague: Colleague, language: str, pairs: int) -> Reader:
    done = colleague.tally.get("done", {}).get(language, 0)
    return done, max(done, pairs - colleague.tally.get("passed", {}).get(language, 0))


def hand_back(assessor: Assessor, topic_id: int, undo: bool = False) -> None:
    """Leave a topic to others. Grades already given stay."""
    with writing(assessor.campaign_id):
        me = Assessor.objects.get(id=assessor.id)
        topics = set(me.handed_back)
        me.handed_back, me.batch = sorted(topics - {topic_id} if undo else topics | {topic_id}), None
        me.save(update_fields=["handed_back", "batch"])
        if not undo:
            give_up_work(me, topic_id)
        replan_topics(me.campaign, [topic_id])
