"""One exchange with an assessor's browser: take the answers, then deal the next tasks."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Q, Sum
from django.utils import timezone

from assessment.models import Assessor, Batch, Task
from assessment.workflows.claiming import deal
from assessment.workflows.judging import Answer, take_answer
from assessment.workflows.tallies import count_tally
from assessment.workflows.transactions import writing
from pooling.shares import Reader, share_left

HAND_SIZE = 8


class Sitting(NamedTuple):
    tasks: list[int]
    done: int
    left: int  # Of the assessor's share.
    seconds_each: float | None  # None until there is something to go by.
    with_others: int  # Unfinished tasks in their languages, whoever may end up with them.


def exchange(assessor: Assessor, answers: Sequence[Answer] = (), hand_size: int = HAND_SIZE) -> Sitting:
    campaign = assessor.campaign
    with writing(campaign.id):
        colleagues = list(campaign.assessors.all())
        # Another tab may have moved on since this request read its assessor.
        me = next(colleague for colleague in colleagues if colleague.id == assessor.id)
        for answer in answers:
            take_answer(me, answer)
        sums = campaign.batches.filter(language__in=me.languages).values_list("language")
        work = list(sums.annotate(pairs=Sum("size", filter=Q(slot=0), default=0), left=Sum("remaining")))
        # Near the end, reading ahead must not take the last tasks from under a colleague.
        even = sum(left // sum(code in other.languages for other in colleagues) for code, _, left in work)
        tasks = deal(me, colleagues, min(hand_size, max(1, even)))
        me.seen_at = timezone.now()
        me.save(update_fields=["batch", "seen_at", "tally"])

    share = sum(
        share_left(
            _reader(me, code, pairs),
            [_reader(other, code, pairs) for other in colleagues if code in other.languages],
            left,
        )
        for code, pairs, left in work
    )
    timed = me.tally.get("timed", 0)
    return Sitting(
        tasks,
        done=sum(me.tally.get("done", {}).values()),
        left=share if tasks else 0,
        seconds_each=me.tally["seconds"] / timed if timed >= 3 else None,
        with_others=sum(left for _, _, left in work),
    )


def _reader(assessor: Assessor, language: str, pairs: int) -> Reader:
    done, passed = (assessor.tally.get(name, {}).get(language, 0) for name in ("done", "passed"))
    return Reader(done, most=max(done, pairs - passed))


def hand_back(assessor: Assessor, topic_id: int, undo: bool = False) -> None:
    """Leave a topic to others. Grades already given stay."""
    with writing(assessor.campaign_id):
        me = Assessor.objects.get(id=assessor.id)
        topics = set(me.handed_back)
        me.handed_back, me.batch = sorted(topics - {topic_id} if undo else topics | {topic_id}), None
        me.save(update_fields=["handed_back", "batch"])
        if not undo:
            Task.objects.filter(assessor=me, state=Task.State.LEASED, pair__topic=topic_id).release()
            Batch.objects.filter(topic=topic_id, owner=me).update(owner=None)
        count_tally(me)
