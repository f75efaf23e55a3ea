"""Proposing duplicates, and having a confirmed publication judged once."""

from collections import defaultdict
from collections.abc import Collection

from django.db.models import Exists, OuterRef

from assessment.models import Campaign, Duplicate, Pair, Task
from assessment.models.bulk import chunks
from assessment.workflows.transactions import writing
from pooling import duplicates
from pooling.errors import count


def propose_duplicates(campaign: Campaign) -> list[str]:
    """Among the records of pairs. What the lead has decided is not asked again."""
    paired = campaign.records.filter(key__in=campaign.pairs.values("record"))
    groups = duplicates.propose(record.content for record in paired.iterator())
    with writing(campaign.id):
        campaign.duplicates.filter(state=Duplicate.State.PROPOSED).delete()
        decided = {tuple(keys) for keys in campaign.duplicates.values_list("keys", flat=True)}
        new = [
            Duplicate(campaign=campaign, keys=ids, reason=reason) for ids, reason in groups if tuple(ids) not in decided
        ]
        Duplicate.objects.bulk_create(new, batch_size=500)
    return [f"Found {count(len(new), 'publication')} that may stand under several ids."]


def mark_repeats(campaign: Campaign) -> None:
    """Per topic, one of a publication's pairs is judged, and the others point to it. Part of planning."""
    with writing(campaign.id):
        publication = campaign.publications()
        readers = campaign.readers()
        languages: dict[str, str] = {}
        pairs: defaultdict[tuple[int, str], list[Pair]] = defaultdict(list)
        for keys in chunks(publication):
            languages |= dict(campaign.records.filter(key__in=keys).values_list("key", "language"))
            for pair in campaign.pairs.filter(record__in=keys):
                pairs[pair.topic_id, publication[pair.record]].append(pair)
        graded = _graded([pair.id for own in pairs.values() for pair in own])
        wanted: dict[int, int] = {}
        for own in pairs.values():
            # One with a grade, else one that will be handed out and that somebody reads.
            judged = min(
                own,
                key=lambda p: (
                    p.id not in graded,
                    not (p.listed or p.rank),
                    not readers[languages.get(p.record, "")],
                    p.id,
                ),
            )
            wanted |= {pair.id: judged.id for pair in own if pair is not judged}
        stored = dict(campaign.pairs.exclude(same_as=None).values_list("id", "same_as"))
        changed = [
            Pair(id=pk, same_as_id=wanted.get(pk))
            for pk in wanted.keys() | stored.keys()
            if wanted.get(pk) != stored.get(pk)
        ]
        Pair.objects.bulk_update(changed, ["same_as"], batch_size=500)
        if changed:
            campaign.pairs.filter(common=True).exclude(same_as=None).update(common=False)


def _graded(ids: Collection[int]) -> set[int]:
    has_grade = Exists(Task.objects.counted().filter(pair=OuterRef("id")))
    return {
        pk for some in chunks(ids) for pk in Pair.objects.filter(has_grade, id__in=some).values_list("id", flat=True)
    }
