"""Keeping the tasks in step with the pool, the records' languages and the judgments wanted."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.db.models import Count, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from assessment.models import Batch, Campaign, Pair, Record, Task
from assessment.models.bulk import CHUNK, chunks, insert
from assessment.models.tasks import PairQuerySet
from assessment.workflows.transactions import writing
from pooling.pools import lot

State = Task.State


class _Slot(NamedTuple):
    id: int
    slot: int | None
    state: int
    batch: int | None


def plan(campaign: Campaign, pairs: PairQuerySet | None = None) -> None:
    """Open, move or withdraw tasks until each pair has those it should. Finished ones are never touched."""
    if not campaign.records.exists():
        return
    chosen = (Pair.objects.filter(campaign=campaign) if pairs is None else pairs).order_by("id")
    for ids in chunks(list(chosen.values_list("id", flat=True))):
        # A range is far cheaper to say than its members, and planning a pair too many does no harm.
        dense = ids[-1] - ids[0] < 2 * CHUNK
        selection = Q(id__range=(ids[0], ids[-1])) if dense else Q(id__in=ids)
        with writing(campaign.id):
            campaign.refresh_from_db(fields=["judgments_per_pair", "double_share"])
            _plan(campaign, Pair.objects.filter(selection, campaign=campaign))


def _plan(campaign: Campaign, pairs: PairQuerySet) -> None:
    language = Subquery(Record.objects.filter(campaign=campaign, key=OuterRef("record")).values("language"))
    pairs.alias(true=Coalesce(language, "language")).exclude(language=F("true")).update(language=language)
    slots: defaultdict[int, list[_Slot]] = defaultdict(list)
    for pair_id, *slot in Task.objects.main().filter(pair__in=pairs).values_list("pair", *_Slot._fields):
        slots[pair_id].append(_Slot(*slot))

    rows = pairs.exclude(language="").values_list("id", "topic", "topic__key", "record", "language", "rank", "listed")
    batches = _Batches(campaign, {row[1] for row in rows})
    reading = campaign.readers()
    new: list[tuple[int, int, int, int, int]] = []
    opened: defaultdict[int, list[int]] = defaultdict(list)
    withdrawn: list[int] = []
    touched: set[int | None] = set()
    for pair_id, topic_id, topic, record, code, rank, listed in rows:
        wanted = campaign.judgments_per_pair if listed or rank is not None else 0
        if (
            wanted == 1
            and reading[code] > 1
            and lot("twice", campaign.slug, topic, record) < campaign.double_share * 2**30
        ):
            wanted = 2
        own = {slot.slot: slot for slot in slots.get(pair_id, ()) if slot.slot is not None}
        finished = [slot for slot in slots.get(pair_id, ()) if slot.state in (State.GRADED, State.FLAGGED)]
        free = set(range(wanted)).union(own).difference(slot.slot for slot in finished)
        # What someone has on screen is the last thing to withdraw.
        ranked = sorted(free, key=lambda number: (number not in own or own[number].state != State.LEASED, number))
        for position, number in enumerate(ranked):
            slot = own.get(number)
            if position >= wanted - len(finished):
                if slot and slot.state != State.WITHDRAWN:
                    withdrawn.append(slot.id)
                    touched.add(slot.batch)
                continue
            batch = batches.id(topic_id, code, number)
            if slot is None:
                new.append((pair_id, batch, number, number, lot("order", campaign.slug, topic, record)))
                touched.add(batch)
            elif slot.batch != batch or slot.state == State.WITHDRAWN:
                opened[batch].append(slot.id)
                touched |= {batch, slot.batch}

    # In shuffled order, so that not even a task's id tells of its rank.
    insert(Task, ["pair", "batch", "slot", "precedence", "shuffle"], sorted(new, key=lambda row: row[4]))
    for batch, ids in opened.items():
        Task.objects.filter(id__in=ids).update(batch=batch, state=State.OPEN, assessor=None)
    for ids in chunks(withdrawn):
        Task.objects.filter(id__in=ids).update(state=State.WITHDRAWN, assessor=None)
    count_batches(touched)


class _Batches:
    def __init__(self, campaign: Campaign, topics: Collection[int]) -> None:
        self.campaign = campaign
        rows = Batch.objects.filter(topic__in=topics).values_list("topic", "language", "slot", "id")
        self.ids = {row[:3]: row[3] for row in rows}

    def id(self, topic: int, language: str, slot: int) -> int:
        if (topic, language, slot) not in self.ids:
            batch = Batch.objects.create(campaign=self.campaign, topic_id=topic, language=language, slot=slot)
            self.ids[topic, language, slot] = batch.id
        return self.ids[topic, language, slot]


def count_batches(ids: Iterable[int | None]) -> None:
    def counted(states: Collection[int]) -> Coalesce:
        tasks = Task.objects.filter(batch=OuterRef("id"), state__in=states).values("batch")
        return Coalesce(Subquery(tasks.annotate(n=Count("*")).values("n")), 0)

    Batch.objects.filter(id__in=set(filter(None, ids))).update(
        size=counted([*Task.UNFINISHED, State.GRADED, State.FLAGGED]), remaining=counted(Task.UNFINISHED)
    )
