"""Storing other wordings of the topics: translations made here or elsewhere."""

from collections import Counter
from collections.abc import Sequence

from django.db.models import QuerySet

from assessment.models import Campaign, Query
from assessment.models.bulk import chunks
from assessment.workflows.topics import topic_ids, unknown_topics
from assessment.workflows.transactions import rehearsing
from pooling import languages
from pooling.errors import InputError, count, quote, some
from pooling.formats.options import Options
from pooling.formats.values import check_name
from pooling.runs import ORIGINAL_QUERIES
from pooling.topics import Topic


def check_set_name(name: str) -> str:
    if (name := check_name(name, "query set")).lower() == ORIGINAL_QUERIES:
        raise InputError(f"The topics' own queries are the set {quote(ORIGINAL_QUERIES)}. Choose another name.")
    return name


def queries_of(campaign: Campaign, name: str) -> QuerySet[Query]:
    if name not in (known := Query.sets(campaign)):
        raise InputError(
            f"The campaign holds no queries of the set {quote(name)}. There is {some([ORIGINAL_QUERIES, *known])}."
        )
    return Query.of(campaign).filter(query_set=name)


def store_queries(
    campaign: Campaign, name: str, queries: Sequence[Query], replace: bool, preview: bool = False
) -> list[str]:
    """Adds to the set. Once runs were made from a query, it changes only on request: they would no longer match it."""
    with rehearsing(campaign, preview):
        stored = {(own.topic_id, own.source, own.language): own for own in Query.of(campaign).filter(query_set=name)}
        known = [(old, new) for new in queries if (old := stored.get((new.topic_id, new.source, new.language)))]
        changed = [old for old, new in known if old.text != new.text]
        searched = set(campaign.runs.filter(query_set=name).values_list("source", "language"))
        outdates = any((own.source, own.language) in searched for own in changed)
        if outdates and not replace:
            raise InputError(
                f"{count(len(changed), 'query', 'queries')} of {quote(name)} would change, and it has runs. "
                "Choose another name, or add --replace and harvest it again."
            )
        for some_ids in chunks(old.id for old, _ in known):
            Query.objects.filter(id__in=some_ids).delete()
        for own in queries:
            own.query_set = name
        Query.objects.bulk_create(queries, batch_size=500)
    directions = Counter(f"{own.source}>{own.language}" if own.source else own.language for own in queries)
    return [
        f"{name}: {count(len(queries), 'query', 'queries')}, {len(queries) - len(known):,} new and {len(changed):,} "
        f"changed ({', '.join(f'{number:,} {direction}' for direction, number in directions.items())}).",
        *["Warning: the set's runs are from the earlier queries. Harvest it again."] * outdates,
    ]


def import_queries(
    campaign: Campaign,
    name: str,
    source: str,
    incoming: Sequence[Topic],
    options: Options,
    replace: bool,
    preview: bool,
) -> list[str]:
    """A file's own `source_language` goes before `source`. Descriptions are the topics', and are passed over."""
    name, topics = check_set_name(name), topic_ids(campaign, options)
    if unknown := unknown_topics(dict.fromkeys(own.id for own in incoming), topics, ""):
        raise InputError(f"The campaign lacks {count(len(unknown), 'topic')}: {some(unknown)}. Import or remove them.")
    originals = dict(campaign.topics.values_list("id", "queries"))
    source = source and languages.resolve(source)
    rows = {
        (topics[own.id], own.source or source, code): text for own in incoming for code, text in own.queries.items()
    }
    # A table of translations often has the query that they came from in a column of its own.
    beside = Counter((topic, origin) for topic, origin, _ in rows)
    queries = [
        Query(topic_id=topic, source=origin, language=code, text=text)
        for (topic, origin, code), text in rows.items()
        if not (code == origin and text == originals[topic].get(code) and beside[topic, origin] > 1)
    ]
    if not queries:
        raise InputError("The file holds no query.")
    return store_queries(campaign, name, queries, replace, preview)
