"""What a pool would cost, before anyone judges it."""

from collections import Counter
from typing import NamedTuple

from assessment.models import Campaign, ResultList
from pooling.pools import PAIRS_PER_HOUR

DEPTHS = (1, 3, 5, 10, 20, 30, 50, 100)


class Depth(NamedTuple):
    depth: int
    pairs: int
    new: int  # Not in the pool yet.
    hours: float
    by_language: list[tuple[int, float]]  # Pairs and hours, in the order of `Plan.languages`.


class Contribution(NamedTuple):
    run: str
    language: str
    hits: int
    added: int  # Pairs that no earlier run has.
    pooled: bool


class Plan(NamedTuple):
    languages: list[str]  # Empty stands for a missing record.
    depths: list[Depth]
    runs: list[Contribution]


def plan_pool(campaign: Campaign) -> Plan:
    depths = sorted({*DEPTHS, campaign.depth})
    best: dict[tuple[int, str], int] = {}
    runs = []
    for run in campaign.runs.all():
        hits = added = 0
        for topic, records in ResultList.objects.filter(run=run).values_list("topic", "records"):
            for rank, record in enumerate(records.split(None, depths[-1])[: depths[-1]], 1):
                before = best.get((topic, record), depths[-1] + 1)
                if rank < before:
                    best[topic, record] = rank
                if rank <= campaign.depth:
                    hits += 1
                    added += before > campaign.depth
        runs.append(Contribution(run.name, run.language, hits, added, run.pooled))

    pooled = set(campaign.pairs.pooled().values_list("topic", "record"))
    best |= dict.fromkeys(campaign.pairs.filter(listed=True).values_list("topic", "record"), 0)
    language_of = dict(campaign.records.values_list("key", "language"))
    counts = Counter((rank, language_of.get(pair[1], ""), pair not in pooled) for pair, rank in best.items())
    languages = sorted({language for _, language, _ in counts}, key=lambda code: (not code, code))
    readers = campaign.readers()

    def hours(pairs: int, language: str) -> float:
        twice = campaign.double_share if campaign.judgments_per_pair == 1 and readers[language] > 1 else 0
        return pairs * (campaign.judgments_per_pair + twice) / PAIRS_PER_HOUR

    rows: list[Depth] = []
    for depth in depths if best else ():
        within = [(language, is_new, number) for (rank, language, is_new), number in counts.items() if rank <= depth]
        pairs = [sum(number for own, _, number in within if own == language) for language in languages]
        cells = [(number, hours(number, language)) for number, language in zip(pairs, languages, strict=True)]
        new = sum(number for _, is_new, number in within if is_new)
        # Past the end of the lists, every depth is the same pool.
        if not rows or sum(pairs) > rows[-1].pairs or depth == campaign.depth:
            rows.append(Depth(depth, sum(pairs), new, sum(time for _, time in cells), cells))
    return Plan(languages, rows, runs)
