"""Keeping the tasks in step with the pool, the records' languages and the judgments wanted."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import BooleanField, Count, ExpressionWrapper, F, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from assessment.models import Batch, Budget, Campaign, Duplicate, Pair, Record, Task
from assessment.models.bulk import CHUNK, chunks, insert
from assessment.models.tasks import ADJUDICATED, POOLED, PairQuerySet
from assessment.workflows.duplicates import mark_repeats
from assessment.workflows.rounds import assign_rounds
from assessment.workflows.tallies import count_tallies
from assessment.workflows.transactions import writing
from pooling.pools import lot

State = Task.State


class _Slot(NamedTuple):
    id: int
    slot: int | None
    state: int
    batch: int | None
    parked: bool
    purpose: str
    excluded: bool | None


def plan(campaign: Campaign, pairs: PairQuerySet | None = None) -> None:
    """Open, move or withdraw tasks until each pair has those it should. Finished ones are never touched."""
    if not campaign.records.exists():
        return
    if pairs is None:
        with writing(campaign.id):
            Budget.objects.filter(campaign=campaign).update(outcome="")  # There may be something new to choose.
        campaign.refresh_from_db()
        mark_repeats(campaign)
        assign_rounds(campaign)
    chosen = (Pair.objects.filter(campaign=campaign) if pairs is None else pairs).order_by("id")
    for ids in chunks(list(chosen.values_list("id", flat=True))):
        # A range is far cheaper to say than its members, and planning a pair too many does no harm.
        dense = ids[-1] - ids[0] < 2 * CHUNK
        selection = Q(id__range=(ids[0], ids[-1])) if dense else Q(id__in=ids)
        with writing(campaign.id):
            campaign.refresh_from_db(fields=["judgments_per_pair", "double_share"])
            _plan(campaign, Pair.objects.filter(selection, campaign=campaign))
    if pairs is None:
        count_tallies(campaign)


def judgments_wanted(campaign: Campaign, readers: Counter[str], topic: str, record: str, language: str) -> int:
    if campaign.judgments_per_pair > 1 or readers[language] < 2:
        return campaign.judgments_per_pair
    return 1 + (lot("twice", campaign.slug, topic, record) < campaign.double_share * 2**30)


def _park(campaign: Campaign, pairs: PairQuerySet) -> None:
    """A personal task that its assessor cannot do is not shown, and does not keep the pair from others."""
    working = {assessor.id: assessor for assessor in campaign.assessors.working()}
    personal = Task.objects.filter(pair__in=pairs, state__in=Task.PERSONAL).select_related("pair")
    for task in personal:
        assessor, pair = working.get(task.assessor_id or 0), task.pair
        wanted = bool(pair.listed or pair.rank) and not pair.same_as_id
        able = (
            assessor is not None
            and (task.rendition or pair.language) in assessor.languages
            and pair.topic_id not in assessor.handed_back
        )
        parked = not (wanted and able)
        if task.parked != parked:
            Task.objects.filter(id=task.id).update(parked=parked)


def _slots_to_fill(wanted: int, slots: list[_Slot]) -> list[int]:
    """The numbers of the slots that should be open or leased."""
    if not slots:
        return list(range(wanted))
    held = [slot for slot in slots if slot.state not in (*Task.UNFINISHED, State.WITHDRAWN)]
    counting = sum(not (slot.excluded or (slot.state in Task.PERSONAL and slot.parked)) for slot in held)
    # What someone has on screen is the last thing to withdraw.
    leased = [slot.slot for slot in slots if slot.state == State.LEASED and slot.slot is not None]
    taken = {*leased, *(slot.slot for slot in held)}
    return [*leased, *(number for number in range(wanted + len(slots)) if number not in taken)][
        : max(0, wanted - counting)
    ]


def _slots_of(campaign: Campaign, pairs: PairQuerySet) -> dict[int, list[_Slot]]:
    slots: defaultdict[int, list[_Slot]] = defaultdict(list)
    tasks: Any = Task.objects.main().filter(pair__in=pairs)
    for pair_id, *values in tasks.values_list(
        "pair", "id", "slot", "state", "batch", "parked", "purpose", "assessor__excluded"
    ):
        slots[pair_id].append(_Slot(*values))

    if campaign.duplicates.filter(state=Duplicate.State.CONFIRMED).exists():
        # Grades given under a publication's other ids count towards the judgments wanted.
        elsewhere = Task.objects.counted().filter(pair__same_as__in=pairs).values_list("pair__same_as", "id")
        for pair_id, task_id in elsewhere:
            slots[pair_id].append(_Slot(task_id, None, State.GRADED, None, False, "", False))
    return slots


def _plan(campaign: Campaign, pairs: PairQuerySet) -> None:
    stored = Subquery(Record.objects.filter(campaign=campaign, key=OuterRef("record")).values("language"))
    pairs.alias(true=Coalesce(stored, "language")).exclude(language=F("true")).update(language=stored)
    _park(campaign, pairs)
    slots = _slots_of(campaign, pairs)
    in_budget = Q(chosen=True) if Budget.of(campaign) else Q()
    wanted_at_all = ExpressionWrapper(POOLED & Q(same_as=None) & ~ADJUDICATED & in_budget, BooleanField())
    rows = pairs.exclude(language="").values_list("id", "topic", "topic__key", "record", "language", wanted_at_all)
    batches = _Batches(campaign, {row[1] for row in rows})
    readers = campaign.readers()
    new: list[tuple[int, int, int, int, int]] = []
    opened: defaultdict[int, list[int]] = defaultdict(list)
    withdrawn: list[int] = []
    replaced: list[int] = []  # Stale grades that others have made up for.
    touched: set[int | None] = set()
    for pair_id, topic_id, topic, record, language, is_wanted in rows:
        wanted = judgments_wanted(campaign, readers, topic, record, language) if is_wanted else 0
        if (
            pair_id in slots
            and sum(slot.state == State.GRADED and not slot.excluded for slot in slots[pair_id]) >= wanted
        ):
            replaced += [slot.id for slot in slots[pair_id] if slot.state == State.STALE and not slot.purpose]
        own = {slot.slot: slot for slot in slots.get(pair_id, ())}
        for number in _slots_to_fill(wanted, slots.get(pair_id, [])):
            batch, slot = batches.id(topic_id, language, number), own.pop(number, None)
            if slot is None:
                new.append((pair_id, batch, number, number, lot("order", campaign.slug, topic, record)))
                touched.add(batch)
            elif slot.batch != batch or slot.state == State.WITHDRAWN:
                opened[batch].append(slot.id)
                touched |= {batch, slot.batch}
        for spare in own.values():
            if spare.state in Task.UNFINISHED:
                withdrawn.append(spare.id)
                touched.add(spare.batch)

    # In shuffled order, so that not even a task's id tells of its rank.
    insert(Task, ["pair", "batch", "slot", "precedence", "shuffle"], sorted(new, key=lambda row: row[4]))
    for batch, ids in opened.items():
        Task.objects.filter(id__in=ids).update(batch=batch, state=State.OPEN, assessor=None)
    for ids in chunks(withdrawn):
        Task.objects.filter(id__in=ids).update(state=State.WITHDRAWN, assessor=None)
    for ids in chunks(replaced):
        Task.objects.filter(id__in=ids).update(parked=True)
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
        size=counted([*Task.UNFINISHED, State.GRADED, State.FLAGGED, State.STALE]), remaining=counted(Task.UNFINISHED)
    )
