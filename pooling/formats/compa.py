"""The one table of the CLUBS Compa assessment tool: each row is a hit, with its record, topic and run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pooling import languages
from pooling.errors import InputError, quote, some
from pooling.formats.columns import Field, Layout, plain
from pooling.formats.files import open_input
from pooling.formats.options import Options
from pooling.formats.record_fields import make_record
from pooling.formats.runs import runs_in
from pooling.formats.tables import Table, read_table, unknown_header
from pooling.formats.topics import Entry, Merger
from pooling.records import Record
from pooling.runs import Run
from pooling.topics import Topic

FREE_FIELDS = ["field_1", "field_2", "field_3", "field_4"]
# Quadrel's name for each column, in Compa's order.
_COLUMNS = {
    "id": "id", "record": "doc_id", "group": "doc_group", **{name: name for name in FREE_FIELDS},
    "topic": "query_id", "query": "query", "description": "query_description", "run": "run_id",
    "short": "run_id_short", "about": "run_description", "rank": "rank", "hits": "num_found",
}  # fmt: skip
COMPA = Layout(
    {name: plain(header) for name, header in _COLUMNS.items()},
    required=[["record"], ["topic"], ["query"], ["run"], ["rank"], FREE_FIELDS],
)


class Compa(NamedTuple):
    topics: list[Topic]
    records: list[tuple[int, Record]]  # With their lines.
    runs: list[Run]


def read_compa(path: str | Path, options: Options, run_languages: Mapping[str, str]) -> Compa:
    """`options.columns` says what the four free fields hold; `run_languages` gives runs their query language."""
    with open_input(path) as file:
        table = read_table(file, COMPA, replace(options, columns=()), headless=list(_COLUMNS))
        if table is None:
            raise unknown_header(file, COMPA)
        rows = [(line, {field.name: cells[i] for i, field in table.fields.items()}) for line, cells in table.rows()]
        mapped = {plain(header) for _, header in options.columns}
        if not mapped or not mapped <= set(map(plain, FREE_FIELDS)):
            samples = ", ".join(f"{name} {quote(rows[0][1].get(name, ''))}" for name in FREE_FIELDS)
            raise file.error(
                f"Say what the four fields hold, as in --column title=field_1. The first row has {samples}."
            )
        codes = _query_languages(table, [row for _, row in rows], options, run_languages)

        # Queries are in their run's language, and so are descriptions where a topic has several.
        merger = Merger(options)
        said = {(row["topic"], codes[row["run"]], row["query"], row.get("description")): line for line, row in rows}
        wordings = Counter(
            topic for topic, _ in {(topic, description) for topic, _, _, description in said if description}
        )
        entries = []
        for (topic, code, query, description), line in said.items():
            own = Field("description", code if wordings[topic] > 1 else "")
            entries.append(Entry(line, [(Field("id"), topic), (Field("query", code), query), (own, description)]))
        merger.add(file, entries)
        runs = runs_in(table, replace(options, language=languages.UNKNOWN))
        for run in runs:
            run.language = codes.get(run.name) or options.default_language
        return Compa(list(merger.topics.values()), list(_records(table, rows, options)), runs)


def _query_languages(
    table: Table, rows: list[dict[str, str]], options: Options, given: Mapping[str, str]
) -> dict[str, str]:
    codes = {
        row["run"]: given.get(row["run"]) or given.get(row.get("short", "")) or options.default_language for row in rows
    }
    if unknown := given.keys() - codes.keys() - {row.get("short") for row in rows}:
        raise table.file.error(f"--run-language names {some(unknown)}, but the runs are {some(codes, 10)}.")
    if unstated := [run for run, code in codes.items() if not code]:
        raise table.file.error(
            f"The file does not say which language the queries of {some(unstated)} are in. "
            "Give --language for all, or --run-language RUN=LANGUAGE for each."
        )
    return codes


def _records(table: Table, rows: list[tuple[int, dict[str, str]]], options: Options) -> Iterator[tuple[int, Record]]:
    seen = set()
    for line, row in rows:
        group = row.get("group", "")
        # CLuBS grouped records by language. Any other grouping is just a further field.
        item = {"id": row["record"], "language" if languages.find(group) else "doc_group": group}
        item |= {name: row[name] for name in FREE_FIELDS if row.get(name)}
        if row["record"] and (content := tuple(item.items())) not in seen:
            seen.add(content)
            try:
                yield line, make_record(item, replace(options, language=""))
            except InputError as error:
                raise table.file.error(str(error), line) from None
