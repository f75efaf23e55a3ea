"""A whole test collection in the layout of the BEIR benchmark."""

import csv
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import pandas as pd

from pooling.qrels import per_query_language, query_id
from pooling.records import Record
from pooling.topics import Topic


def layout(topics: Sequence[Topic], records: Iterable[Record], qrels: pd.DataFrame) -> list[tuple[str, Iterable[str]]]:
    """Paths and contents. BEIR has one text per id, so several query languages give ids such as `101_de`."""
    several = any(len(topic.queries) > 1 for topic in topics)
    queries = (
        {"_id": query_id(topic.id, code) if several else topic.id, "text": text, "language": code}
        | ({"description": topic.descriptions} if topic.descriptions else {})
        | ({"narrative": topic.narratives} if topic.narratives else {})
        for topic in topics
        for code, text in sorted(topic.queries.items())
    )
    grades = (per_query_language(qrels, topics) if several else qrels)[["topic", "record", "grade"]]
    header = ["query-id", "corpus-id", "score"]
    text = grades.to_csv(sep="\t", header=header, index=False, lineterminator="\n", quoting=csv.QUOTE_MINIMAL)
    return [
        ("corpus.jsonl", _lines(map(_document, records))),
        ("queries.jsonl", _lines(queries)),
        ("qrels/test.tsv", [text]),
    ]


def _document(record: Record) -> dict[str, Any]:
    """The text that assessors judged. Translations have no place in this layout."""
    language = record.shown_language
    title, abstract, keywords = (
        texts.get(language) or next(iter(texts.values()), "")
        for texts in map(record.by_people, ("title", "abstract", "keywords"))
    )
    document = {"_id": record.id, "title": title, "text": abstract, "language": language, "keywords": keywords or []}
    return document | {name: value for name, value in record.further.items() if name not in document}


def _lines(objects: Iterable[dict[str, Any]]) -> Iterator[str]:
    return (json.dumps(item, ensure_ascii=False) + "\n" for item in objects)
