"""Records that wait for the lead."""

from typing import NamedTuple

from django.db.models import Q

from assessment.models import Campaign, Judgment, Record, Task
from pooling.languages import UNKNOWN

SHOWN = 100


class Waiting(NamedTuple):
    record: Record
    flags: list[Judgment]
    broken: bool


def open_flags(campaign: Campaign) -> list[Judgment]:
    """Flags that still hold a pair up."""
    flags = Judgment.objects.filter(assessor__campaign=campaign, kind=Judgment.Kind.FLAG)
    flags = flags.exclude(pair__in=campaign.pairs.filter(id__in=flags.values("pair")).adjudicated())
    unfinished = Task.objects.filter(pair__in=flags.values("pair"), state__in=Task.UNFINISHED).values("pair")
    holding = Q(flag=Judgment.Flag.BROKEN, task__judgment__kind=Judgment.Kind.FLAG)
    passed_on = ~Q(flag=Judgment.Flag.BROKEN) & Q(pair__in=unfinished)
    return list(flags.filter(holding | passed_on).select_related("assessor", "pair__topic").order_by("id"))


def waiting(campaign: Campaign) -> tuple[list[Waiting], int]:
    """The first of the records that are flagged or in a language that nobody reads, and how many there are."""
    by_record: dict[str, list[Judgment]] = {}
    for flag in open_flags(campaign):
        by_record.setdefault(flag.pair.record, []).append(flag)
    unread = campaign.batches.filter(remaining__gt=0).exclude(language__in=set(campaign.readers()) - {UNKNOWN})
    tasks = Task.objects.filter(batch__in=unread, state=Task.State.OPEN)
    keys = list(dict.fromkeys([*by_record, *tasks.order_by("batch__language").values_list("pair__record", flat=True)]))
    records = {record.key: record for record in campaign.records.filter(key__in=keys[:SHOWN])}
    rows = [(records[key], by_record.get(key, [])) for key in keys[:SHOWN]]
    return [
        Waiting(record, flags, any(flag.flag == Judgment.Flag.BROKEN for flag in flags)) for record, flags in rows
    ], len(keys)
