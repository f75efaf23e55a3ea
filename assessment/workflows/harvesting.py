"""Sending the topics' queries to a system, and keeping its answers as runs."""

from collections.abc import Iterable

from django.db.models import QuerySet
from django.utils import timezone

from assessment.models import Campaign, Harvested, Import, ResultList, Run, System
from assessment.workflows.campaigns import DEPTH_LIMIT
from assessment.workflows.fetching import fetch_records
from assessment.workflows.imports import Watch
from assessment.workflows.pools import pool_of_runs
from assessment.workflows.query_sets import queries_of
from assessment.workflows.systems import engine_of, save_system
from assessment.workflows.topics import topic_ids
from assessment.workflows.transactions import writing
from pooling.engines.interface import Engine, EngineError, Search, search_all
from pooling.errors import InputError, count, quote, some
from pooling.runs import ORIGINAL_QUERIES, condition_name

_ANSWER = ("topic_id", "hits", "records", "all_ids", "request", "searched_at")


def harvest(
    system: System,
    query_set: str = ORIGINAL_QUERIES,
    rows: int | None = None,
    all_ids: bool = False,
    replace: bool = False,
    workers: int = 8,
    watch: Watch = lambda answers, total: answers,
) -> list[str]:
    """One run per query language and source language. `watch` may wrap the answers, to show progress."""
    campaign = system.campaign
    rows = max(100, campaign.depth) if rows is None else rows
    if not 1 <= rows <= DEPTH_LIMIT or not 1 <= workers <= 32:
        raise InputError(f"--rows must be from 1 to {DEPTH_LIMIT:,}, and --workers from 1 to 32.")
    topics = topic_ids(campaign)
    searches = [
        Search(topic, code, text, rows, all_ids, source) for topic, source, code, text in _queries(campaign, query_set)
    ]
    if not searches:
        raise InputError(f"No topic has a query in the campaign's languages ({', '.join(campaign.languages)}).")
    waiting = Harvested.objects.filter(topic__campaign=campaign, system=system.name, query_set=query_set)
    what = f"harvest of {condition_name(system.name, query_set)}"
    if not system.url:
        waiting.delete()  # The records may have changed since, and searching them again takes no time.
    with engine_of(system) as engine:
        asked = _not_answered(engine, searches, waiting)
        try:
            for search, found in watch(search_all(engine, asked, workers), len(asked)):
                with writing(campaign.id):
                    Import.objects.get_or_create(campaign=campaign, what=what)
                    answer = {"hits": found.hits, "records": " ".join(found.records), "searched_at": timezone.now()}
                    answer |= {"request": engine.request(search), "all_ids": " ".join(found.all_ids or ())}
                    key = {"topic_id": topics[search.topic], "system": system.name, "language": search.language}
                    Harvested.objects.update_or_create(
                        **key, query_set=query_set, source=search.source, defaults=answer
                    )
        except EngineError as error:
            kept = waiting.count()
            resume = f" {kept:,} of {len(searches):,} answers are kept; repeat the command to go on." if kept else ""
            raise EngineError(f"{error}{resume}") from None

    with writing(campaign.id):
        if waiting.count() != len(searches):
            raise InputError(f"Another harvest of {quote(system.name)} ran at the same time. Repeat this one.")
        report, refused = _make_runs(system, query_set, waiting, replace)
        waiting.delete()
        campaign.unfinished_imports.filter(what=what).delete()
    if refused:
        remedy = "Nothing was changed. Give --replace to take the new lists, or another --system to keep both."
        raise InputError("\n".join([*report, remedy]))
    if resumed := len(searches) - len(asked):
        report.insert(0, f"Resumed: {resumed:,} of {len(searches):,} answers were kept from before.")
    return report + _records_in_reach(campaign)


def _queries(campaign: Campaign, query_set: str) -> list[tuple[str, str, str, str]]:
    """Topic, source, language and text."""
    if query_set != ORIGINAL_QUERIES:
        return list(queries_of(campaign, query_set).values_list("topic__key", "source", "language", "text"))
    topics = campaign.topics.all()
    return [
        (own.key, "", code, own.queries[code]) for own in topics for code in campaign.languages if code in own.queries
    ]


def _not_answered(engine: Engine, searches: list[Search], waiting: QuerySet[Harvested]) -> list[Search]:
    """Answers kept from an interrupted harvest count only if they are to the very same request."""
    wanted = {(search.topic, search.source, search.language, engine.request(search)): search for search in searches}
    stale = []
    for answer in waiting.select_related("topic").iterator():
        search = wanted.get(key := (answer.topic.key, answer.source, answer.language, answer.request))
        if search and (not search.all_ids or answer.all_ids or not answer.records):
            del wanted[key]
        else:
            stale.append(answer.id)
    waiting.filter(id__in=stale).delete()
    return list(wanted.values())


def _make_runs(system: System, query_set: str, waiting: QuerySet[Harvested], replace: bool) -> tuple[list[str], bool]:
    campaign, places = system.campaign, {code: place for place, code in enumerate(system.campaign.languages)}
    directions = sorted(
        set(waiting.values_list("source", "language")), key=lambda own: [(places.get(code, 99), code) for code in own]
    )
    stem = system.name if query_set == ORIGINAL_QUERIES else f"{system.name}.{query_set}"
    names = {(source, code): f"{stem}.{source + '-' if source else ''}{code}" for source, code in directions}
    report, refused = [], False
    for (source, code), name in names.items():
        answers = waiting.filter(source=source, language=code)
        empty = answers.filter(records="").count()
        line = f"{name}: {count(answers.count(), 'query', 'queries')}, {empty:,} without a hit."
        if run := campaign.runs.filter(name=name).first():
            changes = _changes(run, answers.select_related("topic"))
            precious = run.pooled or run.lists.filter(request="").exists()
            refused |= bool(changes) and precious and not replace
            kind = "pooled" if run.pooled else "imported"
            outcome = "It is replaced." if replace or not precious else f"The stored run is {kind}."
            line += f" {changes} {outcome}" if changes else " Unchanged since the last harvest."
        report.append(line)
    if refused:
        return [line.removesuffix(" It is replaced.") for line in report], True

    save_system(system)
    for (source, code), name in names.items():
        labels = {"system": system.name, "language": code, "query_set": query_set, "source": source}
        run, _ = Run.objects.update_or_create(campaign=campaign, name=name, defaults=labels)
        stored = {found.topic_id: found for found in run.lists.all()}
        lists = [
            ResultList(run=run, **answer) for answer in waiting.filter(source=source, language=code).values(*_ANSWER)
        ]
        for new in lists:
            # Asking for less than last time must not throw away what is known.
            if (old := stored.get(new.topic_id)) and _agree(old, new):
                new.all_ids = new.all_ids or old.all_ids
                if len(old.records) > len(new.records):
                    new.records, new.request, new.searched_at = old.records, old.request, old.searched_at
        run.lists.all().delete()
        ResultList.objects.bulk_create(lists, batch_size=200)
    return report, False


def _agree(old: ResultList, new: ResultList | Harvested) -> bool:
    """As far as both lists go. One may be deeper."""
    same_sets = old.all_ids == new.all_ids or not (old.all_ids and new.all_ids)
    tops = zip(old.records.split(), new.records.split(), strict=False)
    return old.hits == new.hits and same_sets and all(a == b for a, b in tops)


def _changes(run: Run, answers: Iterable[Harvested]) -> str:
    stored = {found.topic_id: found for found in run.lists.all()}
    compared = [(stored.pop(new.topic_id), new) for new in answers if new.topic_id in stored]
    differing = [(old, new) for old, new in compared if not _agree(old, new)]
    if not differing:
        return f"The stored run has {count(len(stored), 'topic')} more." if stored else ""
    same_request = any(old.request == new.request for old, new in differing)
    cause = "The index has changed" if same_request else "The queries, the settings or the index differ"
    counts = [f"topic {new.topic.key} from {old.hits} to {new.hits}" for old, new in differing if old.hits != new.hits]
    hits = f"hit counts changed in {len(counts):,} ({', '.join(counts[:3])})" if counts else "hit counts did not change"
    topics = some(new.topic.key for _, new in differing)
    return f"{cause}: other results for {count(len(differing), 'topic')} ({topics}); {hits}."


def _records_in_reach(campaign: Campaign) -> list[str]:
    """Fetching now, before there is a pool, shows a wrong mapping at once."""
    if not campaign.systems.exclude(url="").exists():
        return []
    ranks = pool_of_runs(campaign).best_ranks.values()
    try:
        return fetch_records(campaign, {record for by_record in ranks for record in by_record})
    except InputError as error:
        raise InputError(f"The runs are stored, but their records are not. {error}") from None
