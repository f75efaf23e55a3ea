"""Work for particular assessors: the practice round, the common set and the repeat set."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q

from assessment.models import Assessor, Campaign, Pair, Task
from assessment.models.bulk import chunks
from assessment.workflows.transactions import writing
from pooling.pools import lot

Purpose, Round = Task.Purpose, Task.Round

CONTROL_EVERY = 5  # Of the repeat set: the original twice, which shows how steady an assessor is anyway.
# Rounds come in this order, and before any leased task, whose turn is a time in nanoseconds.
_TURNS = {Purpose.PRACTICE: 10**12, Purpose.COMMON: 2 * 10**12, Purpose.REPEAT: 3 * 10**12}


class _Candidate(NamedTuple):
    id: int
    topic: int
    record: str
    language: str


def assign_rounds(campaign: Campaign) -> None:
    """Top every assessor up to the sizes that the campaign asks for. Part of planning."""
    if not (campaign.practice_size or campaign.common_size or campaign.repeat_size):
        return
    draw = _Draw(campaign)
    with writing(campaign.id):
        missing = max(0, campaign.common_size - campaign.pairs.filter(common=True).count())
        common = draw.translated if campaign.common_translated else draw.in_language(campaign.shared_language)
        chosen = set(campaign.pairs.filter(common=True).values_list("id", flat=True))
        added = islice((pair.id for pair in common if pair.id not in chosen), missing)
        Pair.objects.filter(id__in=list(added)).update(common=True)
    for assessor in campaign.assessors.working():
        with writing(campaign.id):
            Task.objects.bulk_create(_practice(campaign, assessor, draw) + _common(campaign, assessor), batch_size=500)
            Task.objects.bulk_create(_repeats(campaign, assessor, draw), batch_size=500)


def clear_rounds(campaign: Campaign) -> None:
    """Before other sizes are assigned. A second sighting stays once the first has been judged."""
    begun = Task.objects.filter(pair=OuterRef("pair"), assessor=OuterRef("assessor"), purpose=Purpose.REPEAT).graded()
    with writing(campaign.id):
        assigned = Task.objects.filter(assessor__campaign=campaign, state=Task.State.ASSIGNED)
        assigned.exclude(Exists(begun), purpose=Purpose.REPEAT).update(state=Task.State.WITHDRAWN, assessor=None)
        campaign.pairs.filter(common=True).update(common=False)


class _Draw:
    """The pool in an order drawn by lot, so that the same pairs come up every time."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.languages = dict(campaign.records.values_list("key", "language"))
        rows = campaign.pairs.pooled().filter(same_as=None).values_list("id", "topic", "record", "topic__key")
        drawn = sorted(rows, key=lambda row: lot("round", campaign.slug, row[3], row[2]))
        self.pairs = [_Candidate(*row[:3], self.languages[row[2]]) for row in drawn if row[2] in self.languages]
        if campaign.repeat_size or (campaign.common_size and campaign.common_translated):
            self.translated = list(self._translated())
        else:
            self.translated = []

    def in_language(self, language: str) -> Iterator[_Candidate]:
        return (pair for pair in self.pairs if pair.language == language)

    def _translated(self) -> Iterator[_Candidate]:
        language = self.campaign.shared_language
        marked = Q(data__contains='"machine_translated"') | ~Q(translations="")
        stored = self.campaign.records.filter(marked, key__in=self.campaign.pairs.values("record"))
        keys = {record.key for record in stored.iterator() if record.content.has_machine_translation(language)}
        return (pair for pair in self.pairs if pair.record in keys)


def _task(pair: int, topic: int, assessor: Assessor, purpose: Task.Purpose, **fields: object) -> Task:
    # Among several people's grades of one pair, a lot breaks ties; no one of them was "first".
    precedence = Task.IMPORTED_PRECEDENCE + lot(str(pair), assessor.name)
    turn = _TURNS[purpose] + topic  # One topic at a time.
    state = Task.State.ASSIGNED
    return Task(
        pair_id=pair, assessor=assessor, purpose=purpose, state=state, turn=turn, precedence=precedence, **fields
    )


def _met(assessor: Assessor, **work: str) -> set[int]:
    """Pairs that the assessor holds or has answered, in the given round and rendition."""
    answered = assessor.judgments.filter(**{f"task__{name}": value for name, value in work.items()})
    return {*assessor.tasks.filter(**work).values_list("pair", flat=True), *answered.values_list("pair", flat=True)}


def _practice(campaign: Campaign, assessor: Assessor, draw: _Draw) -> list[Task]:
    met = _met(assessor, round=Round.PRACTICE)
    # From as few topics as will do, since learning a topic is what takes time.
    readable = [pair for pair in draw.pairs if pair.language in assessor.languages and pair.id not in met]
    readable.sort(key=lambda pair: (pair.language != assessor.languages[0], pair.topic))
    chosen = readable[: max(0, campaign.practice_size - len(met))]
    return [_task(pair.id, pair.topic, assessor, Purpose.PRACTICE, round=Round.PRACTICE) for pair in chosen]


def _common(campaign: Campaign, assessor: Assessor) -> list[Task]:
    if campaign.shared_language not in assessor.languages:
        return []
    rendition = campaign.shared_language if campaign.common_translated else ""
    met = _met(assessor, round=Round.MAIN, rendition=rendition)
    pairs = campaign.pairs.filter(common=True).values_list("id", "topic")
    return [
        _task(pair, topic, assessor, Purpose.COMMON, rendition=rendition) for pair, topic in pairs if pair not in met
    ]


def _repeats(campaign: Campaign, assessor: Assessor, draw: _Draw) -> list[Task]:
    if campaign.shared_language not in assessor.languages:
        return []
    have, met = len(_met(assessor, round=Round.REPEAT)), _met(assessor)
    fit = [pair for pair in draw.translated if pair.language in assessor.languages and pair.id not in met]
    # The original's grade is a real one, so prefer pairs that still need a judgment.
    busy = _held(pair.id for pair in fit)
    fit.sort(key=lambda pair: pair.id in busy)
    tasks = []
    for number, pair in enumerate(fit[: max(0, campaign.repeat_size - have)], have):
        controls_before, place = divmod(number, CONTROL_EVERY)
        control = place == CONTROL_EVERY - 1
        original = _task(pair.id, pair.topic, assessor, Purpose.REPEAT)
        other = _task(pair.id, pair.topic, assessor, Purpose.REPEAT, round=Round.REPEAT)
        other.rendition = "" if control else campaign.shared_language
        second = other if control or (number - controls_before) % 2 else original
        second.not_before = Task.NOT_YET
        tasks += [original, other]
    return tasks


def _held(ids: Iterable[int]) -> set[int]:
    held = Task.objects.main().exclude(assessor=None)
    return {pair for some in chunks(ids) for pair in held.filter(pair__in=some).values_list("pair", flat=True)}
