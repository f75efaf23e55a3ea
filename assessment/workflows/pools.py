"""Filling the pool, from the runs or from a ready-made list."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from assessment.models import Campaign, Pair, ResultList
from assessment.models.bulk import chunks, insert
from assessment.workflows.campaigns import check_settings
from assessment.workflows.planning import plan
from assessment.workflows.topics import topic_ids, unknown_topics
from assessment.workflows.transactions import importing, writing
from pooling import pools
from pooling.errors import InputError, count, some
from pooling.formats.options import DEFAULTS, Options

Key = tuple[int, str]  # A topic's primary key and a record's id.


def pool_of_runs(campaign: Campaign) -> pools.Pool[int]:
    lists = ResultList.objects.filter(run__campaign=campaign).values_list("topic", "records")
    depth = campaign.depth
    return pools.pool(((topic, records.split(None, depth)) for topic, records in lists.iterator(200)), depth)


def build_pool(campaign: Campaign, depth: int | None = None) -> list[str]:
    """Make the pool that of all runs at `depth`. A pair that drops out keeps its judgments."""
    campaign.depth = depth = campaign.depth if depth is None else depth
    check_settings(campaign)
    if not campaign.runs.exists() and not campaign.pairs.pooled().exists():
        raise InputError("There is nothing to pool yet. Import runs first.")
    runs = list(campaign.runs.values_list("id", flat=True))
    pool = pool_of_runs(campaign)
    best = {(topic, record): rank for topic, ranks in pool.best_ranks.items() for record, rank in ranks.items()}
    stored = campaign.pairs.values_list("topic", "record", "rank", "listed", "id")
    new, added, dropped = set(best), len(best), 0
    reranked: defaultdict[int | None, list[int]] = defaultdict(list)
    for topic, record, rank, listed, pair_id in stored.iterator():
        new.discard((topic, record))
        if (now := best.get((topic, record))) != rank:
            reranked[now].append(pair_id)
        added -= now is not None and (listed or rank is not None)
        dropped += now is None and rank is not None and not listed

    with importing(campaign, "build_pool"):
        campaign.save(update_fields=["depth"])
        campaign.runs.filter(id__in=runs).update(pooled=True)
        for keys in chunks(sorted(new)):
            with writing(campaign.id):
                known = find_pairs(keys)
                rows = ((*key, best[key]) for key in keys if key not in known)
                insert(Pair, ["topic", "record", "rank"], rows, campaign=campaign.id)
        for rank, pair_ids in reranked.items():
            for ids in chunks(pair_ids):
                with writing(campaign.id):
                    Pair.objects.filter(id__in=ids).update(rank=rank)
        plan(campaign)
    report = [
        f"Read {count(pool.hits, 'hit')} of {count(len(runs), 'run')} to depth {depth}, and removed "
        f"{count(pool.hits - len(best), 'duplicate')}: {count(len(best), 'pair')}, {added:,} of them new."
    ]
    if dropped:
        report.append(f"{count(dropped, 'pair')} left the pool. Their judgments stay, also in the qrels.")
    harvested = ResultList.objects.filter(run__campaign=campaign, hits__gt=0).exclude(request="")
    lengths = harvested.values_list("run__name", "hits", "records").iterator(200)
    if short := {name: None for name, hits, records in lengths if records.count(" ") + 1 < min(hits or 0, depth)}:
        report.append(f"Warning: {some(short)} had more hits than were kept. Harvest again with --rows {depth}.")
    return report + _with_records(campaign)


def _with_records(campaign: Campaign) -> list[str]:
    if not campaign.systems.exclude(url="").exists():
        return []
    from assessment.workflows.fetching import fetch_records  # Loads pysolr, which few campaigns need.

    try:
        return fetch_records(campaign, set(campaign.pairs.pooled().values_list("record", flat=True)))
    except InputError as error:
        raise InputError(f"The pool is stored, but some of its records are not. {error}") from None


def store_pool(
    campaign: Campaign,
    files: Iterable[tuple[str, Sequence[tuple[str, str]]]],
    what: str,
    options: Options = DEFAULTS,
    preview: bool = False,
) -> list[str]:
    """Add each file's `(topic, record)` pairs to the pool."""
    topics = topic_ids(campaign, options)
    keys: list[Key] = []
    report = []
    for file, pairs in files:
        if unknown := unknown_topics(dict.fromkeys(topic for topic, _ in pairs), topics, file):
            report.append(f"{file}: left out {count(len(unknown), 'unknown topic')}: {some(unknown, 10)}.")
        keys += [(topics[topic], record) for topic, record in pairs if topic in topics]
    distinct = sorted(set(keys))
    new = len(set(distinct).difference(campaign.pairs.pooled().values_list("topic", "record").iterator()))
    report.insert(
        0,
        f"Read {count(len(keys), 'line')} and removed {count(len(keys) - len(distinct), 'duplicate')}: "
        f"{count(len(distinct), 'pair')}, {new:,} of them new.",
    )
    if preview:
        return report
    with importing(campaign, what):
        for chunk in chunks(distinct):
            with writing(campaign.id):
                known = find_pairs(chunk)
                Pair.objects.filter(id__in=known.values()).update(listed=True)
                rows = (key for key in chunk if key not in known)
                insert(Pair, ["topic", "record"], rows, campaign=campaign.id, listed=True)
        plan(campaign)
    return report + _with_records(campaign)


def find_pairs(keys: Sequence[Key]) -> dict[Key, int]:
    """The primary keys of those pairs that exist."""
    topics, records = {topic for topic, _ in keys}, {record for _, record in keys}
    pairs = Pair.objects.filter(topic__in=topics)
    # With many topics, the database would try every topic with every record. With few pairs, naming them costs more.
    narrow = len(topics) <= 3 and pairs[len(records) :].exists()
    found = (pairs.filter(record__in=records) if narrow else pairs).values_list("topic", "record", "id")
    wanted = set(keys)
    return {(topic, record): pair_id for topic, record, pair_id in found if (topic, record) in wanted}
