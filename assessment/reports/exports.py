"""A campaign's content as files. Each reads back through the importer of its kind."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
from django.db.models import BooleanField, ExpressionWrapper, F, Q

from assessment.models import Campaign, Judgment, ResultList
from assessment.reports.grades import frame, standing
from assessment.workflows.query_sets import queries_of
from pooling import duplicates, runs
from pooling.errors import InputError, quote, some
from pooling.formats.topics import topic_table
from pooling.pools import lot
from pooling.records import Record
from pooling.topics import Topic

_GIVEN = {"note": "note", "seconds": "seconds", "judged_at": "created_at", "revision": "revision"}


def topics(campaign: Campaign, query_set: str = "") -> pd.DataFrame:
    """Of a translated set: a row per topic and source language, with the query that it came from."""
    stored = {topic.id: topic.content for topic in campaign.topics.all()}
    if query_set in ("", runs.ORIGINAL_QUERIES):
        return topic_table(list(stored.values()), campaign.languages)
    rows: dict[tuple[int, str], Topic] = {}
    for query in queries_of(campaign, query_set):
        topic, source = stored[query.topic_id], query.source
        original = {source: topic.queries[source]} if source in topic.queries else {}
        row = rows.setdefault((query.topic_id, source), replace(topic, queries=original, source=source))
        row.queries[query.language] = query.text
    return topic_table(list(rows.values()), campaign.languages)


def records(campaign: Campaign, pooled_only: bool = False) -> Iterator[Record]:
    stored = campaign.records.order_by("id")
    if pooled_only:
        stored = stored.filter(key__in=campaign.pairs.pooled().values("record"))
    return (record.content for record in stored.iterator())


def chosen_runs(
    campaign: Campaign, query_set: str = "", name: str = "", by_publication: bool = False, depth: int | None = None
) -> Iterator[runs.Run]:
    chosen = campaign.runs.all()
    for field, value in (("query_set", query_set), ("name", name)):
        if value and not (chosen := chosen.filter(**{field: value})).exists():
            known = dict.fromkeys(campaign.runs.values_list(field, flat=True))
            raise InputError(
                f"No run has the {field.replace('_', ' ')} {quote(value)}. There is {some(known) or 'none'}."
            )
    publication = campaign.publications() if by_publication else {}
    return (_by_publication(run.load(depth), publication) for run in chosen)


def _by_publication(run: runs.Run, publication: dict[str, str]) -> runs.Run:
    if publication:
        run.lists = {topic: duplicates.by_publication(found, publication) for topic, found in run.lists.items()}
    return run


def searches(campaign: Campaign) -> pd.DataFrame:
    """What each harvest asked, when, and how much it found."""
    lists = ResultList.objects.filter(run__campaign=campaign).exclude(request="").order_by("run_id", "topic_id")
    same = {name: name for name in ("hits", "searched_at", "request", "all_ids")}
    rows = frame(lists, run="run__name", topic="topic__key", **same).astype({"hits": "Int64"})
    return rows.assign(searched_at=_utc(rows["searched_at"]))


def _utc(times: "pd.Series[Any]") -> Any:
    # SQLite and PostgreSQL give times in different shapes.
    parsed = pd.to_datetime(times, utc=True, format="ISO8601").dt.tz_localize(None)
    return parsed.to_numpy("datetime64[s]").astype(str) + "Z"


def pool(campaign: Campaign) -> pd.DataFrame:
    pairs = frame(campaign.pairs.pooled(), topic="topic__key", record="record", language="language", best_rank="rank")
    return pairs.astype({"best_rank": "Int64"}).sort_values(["topic", "record"])


def judgments(campaign: Campaign, pseudonyms: bool = False) -> pd.DataFrame:
    """The grades that stand."""
    rows = standing(campaign, None, **{name: f"judgment__{path}" for name, path in _GIVEN.items()})
    return _finished(campaign, rows.sort_values(["topic", "record", "assessor"]), pseudonyms)


def history(campaign: Campaign, pseudonyms: bool = False) -> pd.DataFrame:
    """Every grade, skip, flag, adjudication and reopening, in the order of arrival."""
    events = Judgment.objects.filter(pair__campaign=campaign).order_by("id")
    stands = Q(task__judgment=F("id"), task__judgment__isnull=False)
    rows = frame(
        events.annotate(stands=ExpressionWrapper(stands, BooleanField())),
        topic="pair__topic__key",
        record="pair__record",
        assessor="assessor__name",
        grade="grade",
        event="kind",
        flag="flag",
        is_current="stands",
        language="pair__language",
        by_model="assessor__is_model",
        task_round="task__round",
        rendition="task__rendition",
        precedence="task__precedence",
        excluded="assessor__excluded",
        **_GIVEN,
    )
    rows["assessor"] = rows["assessor"].astype(object).fillna("(lead)")
    for name in ("is_current", "by_model", "excluded"):
        rows[name] = rows[name].eq(True)
    return _finished(campaign, rows.astype({"grade": "Int64"}), pseudonyms)


def _finished(campaign: Campaign, rows: pd.DataFrame, pseudonyms: bool) -> pd.DataFrame:
    rows = rows.assign(judged_at=_utc(rows["judged_at"]))
    if not pseudonyms:
        return rows
    # In an order that names and joining dates do not give away, and that stays the same between exports.
    people = sorted(campaign.assessors.filter(is_model=False), key=lambda person: lot(person.secret))
    aliases = {person.name: f"assessor-{number}" for number, person in enumerate(people, 1)}
    # A note can name its writer, working hours can too, and the lot of an imported grade derives from the name.
    ranks = rows.groupby(["topic", "record"])["precedence"].rank(method="dense").astype(int)
    rows = rows.assign(assessor=[aliases.get(name, name) for name in rows["assessor"]], precedence=ranks)
    rows = rows.drop(columns=["note", "judged_at"])
    return rows if "event" in rows else rows.sort_values(["topic", "record", "assessor"])
