"""What an assessor sees of a task. Nothing here knows of systems, ranks or other people's grades."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from django.utils.safestring import SafeString, mark_safe

from assessment.models import Assessor, Judgment, Record, Task, sql
from assessment.workflows import tickets
from pooling import records
from pooling.languages import first_of
from pooling.reading import descriptions
from pooling.reading.markup import one_line, paragraphs
from pooling.reading.query_words import query_words

_CONTENT = """
    SELECT task.id, task.state, task.round, task.not_before, task.rendition,
        record.data, record.translations, record.language, record.corrected,
        topic.id, topic.key, topic.revision, topic.queries, topic.descriptions, topic.narratives
    FROM assessment_task task
    JOIN assessment_pair pair ON pair.id = task.pair_id
    JOIN assessment_topic topic ON topic.id = pair.topic_id
    JOIN assessment_record record ON record.campaign_id = pair.campaign_id AND record.key = pair.record
    WHERE task.id = %s"""


@dataclass(eq=False)
class ShownTopic:
    """One object per wording of a topic, so that what is made from it can be cached by its identity."""

    id: int
    key: str
    revision: int
    queries: dict[str, str]
    descriptions: dict[str, str]
    narratives: dict[str, str]


class Passage(NamedTuple):
    language: str
    parts: list[SafeString]  # Paragraphs or keywords, with the query's words marked.
    origin: str = ""  # For a translation: "source" or "machine".
    readable: bool = True


class Card(NamedTuple):
    ticket: str
    topic: ShownTopic
    record: str
    language: str
    fields: dict[str, list[Passage]]  # Title, abstract, keywords: the original first, then translations.
    authors: SafeString
    source: str
    further: list[tuple[str, str]]
    set_aside: bool  # Skipped earlier, and so shown without a lease.
    practice: bool
    stale: bool
    note: str  # From the assessor's earlier answer.
    own: Judgment | None = None  # The assessor's last word on it.


def cards(assessor: Assessor, task_ids: Sequence[int]) -> list[Card]:
    return [_card(assessor, *sql.rows(_CONTENT, task_id)[0]) for task_id in task_ids]


@lru_cache(maxsize=256)
def _topic(pk: int, key: str, revision: int, *texts: str) -> ShownTopic:
    return ShownTopic(pk, key, revision, *map(json.loads, texts))


def _card(
    assessor: Assessor, task_id: int, state: int, task_round: str, not_before: float, rendition: str, *row: Any
) -> Card:
    record = Record.content_of(*row[:4])
    topic = _topic(*row[4:])
    set_aside = state == Task.State.OPEN or (state in Task.PERSONAL and not_before == Task.SET_ASIDE)
    campaign = assessor.campaign
    language = rendition or record.shown_language

    def marked(text: str, code: str) -> SafeString:
        # Without a query in that language, names and loan words may still match.
        query = topic.queries.get(code) or " ".join(topic.queries.values())
        return mark_safe(query_words(query, code).html(text))

    def passages(name: str) -> Iterator[Passage]:
        texts = record.by_people(name)
        if rendition:  # The one kind of task that shows a machine translation, and nothing beside it.
            texts = {code: text for code, text in getattr(record, name).items() if code == language}
        for code in sorted(texts, key=lambda code: (code != language, code not in assessor.languages)):
            text = texts[code]
            parts = paragraphs(text) if name == "abstract" else map(one_line, text if name == "keywords" else [text])
            machine = code in record.machine_translated.get(name, ())
            origin = "machine" if machine else "" if code == language else "source"
            yield Passage(code, [marked(part, code) for part in parts], origin, code in assessor.languages)

    further = record.further
    source, year = as_text(further.get("source")), as_text(further.get("year"))
    return Card(
        ticket=tickets.issue(assessor, task_id, topic.revision),
        topic=topic,
        record=record.id,
        language=language,
        fields={name: list(passages(name)) for name in records.TEXT_FIELDS},
        authors=marked(as_text(further.get("authors")), language),
        source=source if year in source else " · ".join(filter(None, [source, year])),
        further=[(name, text) for name in campaign.shown_fields if (text := as_text(further.get(name)))],
        set_aside=set_aside,
        practice=task_round == Task.Round.PRACTICE,
        stale=state == Task.State.STALE,
        note=_last_note(assessor, task_id) if set_aside else "",
    )


def _last_note(assessor: Assessor, task_id: int) -> str:
    notes = (
        assessor.judgments.filter(pair__tasks=task_id, kind=Judgment.Kind.SKIP)
        .order_by("id")
        .values_list("note", flat=True)
    )
    return notes.last() or ""


def as_text(value: Any) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {as_text(inner)}" for name, inner in value.items())
    if isinstance(value, list):
        return "; ".join(map(as_text, value))
    return "" if value is None else one_line(str(value))


def headline(record: records.Record) -> tuple[str, str]:
    """The title in a list, else the start of the abstract, with its language."""
    for name in ("title", "abstract"):
        if code := record.original_of(name):
            text = one_line(getattr(record, name)[code])
            return (text if len(text) < 250 else text[:240] + "…"), code
    return record.id, ""


def topic_panel(topic: ShownTopic, order: Sequence[str]) -> dict[str, Any]:
    """The query and description in the first language of `order` that has one, and the sister queries."""
    own = first_of(order, topic.queries)
    sisters = [
        code for code in dict.fromkeys([*order, *sorted(topic.queries)]) if code in topic.queries and code != own
    ]
    panel: dict[str, Any] = {"key": topic.key, "query": topic.queries[own], "language": own, "native": order[0]}
    panel["sisters"] = [(code, topic.queries[code]) for code in sisters]
    panel["texts"] = [
        (name, code, descriptions.parts(texts[code]))
        for name, texts in (("description", topic.descriptions), ("narrative", topic.narratives))
        if texts and (code := first_of(order, texts))
    ]
    return panel
