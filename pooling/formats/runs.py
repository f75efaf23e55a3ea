"""Runs and ready-made pools, as TREC lines or tables."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pooling import languages
from pooling.errors import InputError, quote
from pooling.formats import trec
from pooling.formats.columns import LANGUAGE, PAIR, Layout, plain
from pooling.formats.files import InputFile, Source, open_input
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.tables import Table, read_table, unknown_header
from pooling.formats.values import all_ids, check_id, clean_text, number, whole_number
from pooling.runs import ORIGINAL_QUERIES, ResultList, Run

POOL = Layout(PAIR, required=[["topic"], ["record"]])
RUN = Layout(
    PAIR
    | {
        "rank": "rank position pos rang",
        "score": "score rsv similarity sim",
        "hits": "hits numfound numberofhits totalhits",
        "run": "run runid runidshort runname runtag tag",
        "system": "system",
        "language": f"querylanguage querylang {LANGUAGE}",
        "query_set": "queryset",
        "source_language": "sourcelanguage",
    },
    required=[["topic"], ["record"], ["rank", "score"]],
)
TREC_COLUMNS = ["topic", "Q0", "record", "rank", "score", "tag"]


def read_runs(path: str | Path, options: Options = DEFAULTS) -> list[Run]:
    """The file's run, named after the file; or its several runs, where columns or tags tell them apart."""
    with open_input(path) as file:
        table = read_table(file, RUN, options) or trec.through_spreadsheet(file, RUN, options, TREC_COLUMNS)
        return runs_in(table or _trec_table(file), options)


def as_runs(runs: Iterable[Run] | pd.DataFrame) -> Iterable[Run]:
    """A DataFrame is read as a table in a file would be: with the same headers, order and checks."""
    if not isinstance(runs, pd.DataFrame):
        return runs
    headers, options = list(map(str, runs.columns)), Options(languages=(languages.UNKNOWN,))
    fields = RUN.match(headers, options)
    RUN.check(headers, fields, options)
    cells = pd.DataFrame({position: runs.iloc[:, position] for position in fields}).reset_index(drop=True)
    for position, field in fields.items():
        if field.name != "score" or cells[position].dtype != float or cells[position].isna().any():
            cells[position] = cells[position].astype("string").fillna("").astype(object)
    return runs_in(Table(Source(Path("run")), cells.set_axis(cells.index + 1), headers, fields), options)


def _trec_table(file: InputFile) -> Table:
    text = trec.content(file)
    first = trec.first_columns(text)
    if len(first) < 4:
        raise unknown_header(file, RUN)
    # The tag may be left off, but then on every line: else a line has lost its score.
    tagged = len(first) != 5 or any(len(line.split()) > 5 for line in text.split("\n"))
    names = TREC_COLUMNS if tagged else TREC_COLUMNS[:5]
    return trec.read_lines(file, text, names, numeric=["rank", "score"], open_ended=True)


def runs_in(table: Table, options: Options) -> list[Run]:
    file = table.file
    hits = pd.DataFrame({"topic": table.column("topic", options.topic_id), "record": _records(table)})
    found = hits["record"].to_numpy() != ""
    ranked = Table(file, table.frame[found], table.headers, table.fields) if not found.all() else table
    if "score" in table:
        hits["order"] = -_numbers(ranked, "score")
        if "Q0" in table:
            _numbers(table, "rank")  # It is ignored, but text here means that the columns have slipped.
    else:
        hits["order"] = ranked.column("rank", whole_number).astype(float)
    if "hits" in table:
        hits["hits"] = table.column("hits", lambda text: whole_number(text) if text else None)

    labels = {
        name: table.column(name, convert)
        for name, convert in [
            ("run", clean_text),
            ("system", clean_text),
            ("query_set", clean_text),
            ("language", _language),
            ("source_language", _language),
        ]
        if name in table
    }
    if "tag" in table and _holds_several_runs(tags := table.frame[table.position("tag")], hits["topic"]):
        labels["run"] = tags
    if "language" in labels and not _is_query_language(ranked, hits, labels, options):
        del labels["language"]
    groups = hits.groupby(list(labels.values()), sort=False) if labels else [((), hits)]
    stated = [(dict(zip(labels, map(str, key), strict=True)), rows) for key, rows in groups]
    runs = []
    for own, rows in stated:
        try:
            language = own.get("language") or options.required_language("its queries were")
        except InputError as error:
            raise file.error(str(error)) from None
        name = own.get("run") or own.get("system") or options.sheet or file.stem
        query_set = own.get("query_set") or ORIGINAL_QUERIES
        lists = _lists(file, rows, by_score="score" in table)
        runs.append(Run(name, own.get("system") or name, language, query_set, own.get("source_language", ""), lists))
    _tell_apart(runs)
    return runs


def _is_query_language(table: Table, hits: pd.DataFrame, labels: dict[str, Any], options: Options) -> bool:
    """A column called just `language` can also be the records'. Taken for the queries', it would split the lists."""
    header = table.headers[table.position("language")]
    if "query" in header.lower() or any(plain(field) == "language" for field, _ in options.columns):
        return True
    others = {name: cells for name, cells in labels.items() if name != "language"}
    rows = hits.assign(**others, language=labels["language"])
    one_list = [*others, "topic"]
    ranks = rows.assign(rank=table.column("rank")) if "rank" in table else None
    if rows.duplicated([*one_list, "record"]).any() or (
        ranks is not None and ranks.duplicated([*one_list, "rank"]).any()
    ):
        return True
    mixed = bool((rows.groupby(one_list)["language"].nunique() > 1).any())
    if mixed and not options.default_language:
        raise table.file.error(
            f"The column {quote(header)} could be the language of the queries or of the records. "
            f"For the first give --column language={header}; for the second give the queries' --language."
        )
    return not (mixed or options.language)


def _language(text: str) -> str:
    return text and languages.resolve(text)


def _records(table: Table) -> "pd.Series[Any]":
    cells = table.frame[table.position("record")]
    if all_ids(cells.tolist()):
        return cells
    # In a table, a row without a record says that the search found nothing.
    return table.column("record", lambda text: text and check_id(text, "record"))


def _numbers(table: Table, name: str) -> "pd.Series[float]":
    cells = table.frame[table.position(name)]
    if cells.dtype == float:
        return cells
    values = table.column(name, number).astype(float)
    commas = cells[cells.str.contains(",", regex=False)]
    if len(commas) and cells.str.contains(".", regex=False).any():
        raise table.file.error(
            f"{quote(commas.iloc[0])} has a comma and other values have a point, so one of them marks thousands. "
            "Save the numbers without thousands marks.",
            commas.index[0],
            table.headers[table.position(name)],
        )
    return values


def _holds_several_runs(tags: "pd.Series[Any]", topics: "pd.Series[Any]") -> bool:
    """True of run files joined end to end: each tag has one stretch of lines, and they share topics."""
    values = tags.to_numpy()
    stretches = 1 + np.count_nonzero(values[1:] != values[:-1])
    return bool(1 < stretches == tags.nunique() < len(tags) and tags.groupby(topics).nunique().max() > 1)


def _tell_apart(runs: list[Run]) -> None:
    names = [run.name for run in runs]
    for name in set(names):
        namesakes = [run for run, own in zip(runs, names, strict=True) if own == name]
        for part in ("system", "query_set", "source", "language"):
            if len({getattr(run, part) for run in namesakes}) > 1:
                for run in namesakes:
                    run.name += f".{getattr(run, part)}"


def _lists(file: Source, rows: pd.DataFrame, by_score: bool) -> dict[str, ResultList]:
    codes, topics = pd.factorize(rows["topic"])
    order = np.lexsort((rows["order"].to_numpy(), codes))
    keys, records, lines = (rows["order"].to_numpy()[order], rows["record"].to_numpy()[order], rows.index[order])
    totals = rows["hits"].to_numpy()[order] if "hits" in rows else None
    ends = np.cumsum(np.bincount(codes)).tolist()
    lists = {}
    for topic, start, end in zip(topics, [0, *ends], ends, strict=False):
        ids, key = records[start:end].tolist(), keys[start:end]
        if len(set(ids)) < len(ids):
            _refuse_repeat(file, lines[start:end], ids, f"Topic {quote(topic)} lists the record", "Remove one.")
        if (key[1:] == key[:-1]).any():
            if not by_score:
                ranks = [f"{rank:.0f}" for rank in key]
                _refuse_repeat(
                    file, lines[start:end], ranks, f"Topic {quote(topic)} has the rank", "Give each its own."
                )
            ids = [record for _, record in sorted(zip((-key).tolist(), ids, strict=True), reverse=True)]
        stated = set() if totals is None else set(totals[start:end]) - {None}
        if len(stated) > 1:
            raise file.error(f"Topic {quote(topic)} has several numbers of hits: {sorted(stated)}.", lines[start])
        if "" in ids and (len(ids) > 1 or any(stated)):
            raise file.error("The record id is missing.", lines[start + records[start:end].tolist().index("")])
        lists[topic] = ResultList([], 0) if ids == [""] else ResultList(ids, stated.pop() if stated else None)
    return lists


def _refuse_repeat(file: Source, lines: "pd.Index[int]", values: list[str], start: str, remedy: str) -> None:
    first: dict[str, int] = {}
    for line, value in sorted(zip(lines, values, strict=True)):
        if first.setdefault(value, line) != line and value:
            raise file.error(f"{start} {quote(value)} twice, on line {first[value]} and line {line}. {remedy}", line)


def read_pool(path: str | Path, options: Options = DEFAULTS) -> pd.DataFrame:
    """Columns `topic` and `record`, from a table or from lines of two columns, of qrels or of a run."""
    with open_input(path) as file:
        table = read_table(file, POOL, options, headless=["topic", "record"])
        if table is None:
            text = trec.content(file)
            width = len(trec.first_columns(text))
            if width not in (2, 4, 6):
                raise unknown_header(file, POOL)
            table = trec.read_lines(file, text, ["topic", "record"] if width == 2 else TREC_COLUMNS[:width])
        return pairs_in(table, options)


def pairs_in(table: Table, options: Options) -> pd.DataFrame:
    records = table.column("record", lambda text: check_id(text, "record"))
    return pd.DataFrame({"topic": table.column("topic", options.topic_id), "record": records})


def trec_lines(run: Run) -> Iterator[str]:
    """Scores fall strictly, so that every evaluation tool sees the stored order."""
    tag = "_".join(run.name.split())
    for topic, (records, _) in run.lists.items():
        size = len(records) + 1
        yield "".join(f"{topic} Q0 {record} {rank} {size - rank} {tag}\n" for rank, record in enumerate(records, 1))


def run_table(runs: Iterable[Run]) -> pd.DataFrame:
    """Unlike TREC lines, this keeps the runs' labels, numbers of hits and empty searches."""
    rows = [
        (run.name, run.system, run.query_set, run.language, run.source, topic, record, record and rank, hits)
        for run in runs
        for topic, (records, hits) in run.lists.items()
        for rank, record in enumerate(records or [""], 1)
    ]
    columns = ["run", "system", "query_set", "query_language", "source_language", "topic", "record", "rank", "hits"]
    return pd.DataFrame(rows, columns=columns, dtype=object)
