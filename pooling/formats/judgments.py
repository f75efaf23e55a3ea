"""Judgments as TREC qrels, BEIR qrels or a table."""

import datetime
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from pooling import languages
from pooling.errors import InputError, quote
from pooling.formats import trec
from pooling.formats.columns import PAIR, Layout
from pooling.formats.files import InputFile, open_input
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.runs import pairs_in
from pooling.formats.tables import Table, read_table, unknown_header
from pooling.formats.values import clean_line, clean_text, number, whole_number, yes
from pooling.scales import Level, make_scale

JUDGMENTS = Layout(
    PAIR
    | {
        "grade": "grade relevance rel judgment judgement rating label score assessment relevanz bewertung",
        "assessor": "assessor judge annotator rater assessorid annotatorid judgeid user userid username",
        "model": "bymodel",
        "excluded": "excluded",
        "note": "note notes comment comments",
        "seconds": "seconds",
        "time": "judgedat",
        "precedence": "precedence",
        "round": "taskround",
        "rendition": "rendition",
        "current": "iscurrent",
    },
    required=[["topic"], ["record"], ["grade"]],
)
QRELS_COLUMNS = ["topic", "iteration", "record", "grade"]
ROUNDS = ("main", "practice", "repeat")
# What makes two rows the same judgment.
TASK = ["topic", "record", "assessor", "round", "rendition"]


def read_judgments(
    path: str | Path,
    options: Options = DEFAULTS,
    scale: Sequence[Level] = (),
    mapping: Mapping[str, int] | None = None,
    assessor: str = "",
) -> pd.DataFrame:
    """One row per grade, indexed by line. The grade is None where the file says "unjudged".

    Only an exported history may hold several grades for one task; the one that stands comes last.
    """
    with open_input(path) as file:
        table = read_table(file, JUDGMENTS, options) or trec.through_spreadsheet(
            file, JUDGMENTS, options, QRELS_COLUMNS
        )
        table = table or _qrels_table(file)
        rows = pairs_in(table, options)
        rows["assessor"] = assessor or (
            table.column("assessor", _name) if "assessor" in table else options.sheet or file.stem
        )
        rows["grade"] = table.column("grade", _Grades(scale or make_scale(), mapping or {}))
        rows["model"] = table.column("model", yes)
        rows["excluded"] = table.column("excluded", yes)
        rows["note"] = table.column("note", clean_text)
        rows["seconds"] = table.column("seconds", lambda text: max(0.0, number(text)) if text else None)
        rows["time"] = table.column("time", _time)
        rows["precedence"] = table.column("precedence", lambda text: whole_number(text) % 2**31 if text else None)
        rows["round"] = table.column("round", _round)
        rows["rendition"] = table.column("rendition", _rendition)
        if "current" not in table:
            return _without_repeats(file, rows)
        current = table.column("current", yes).astype(bool)
        stands = current.groupby([rows[name] for name in TASK]).transform("any")
        return rows.loc[current[stands].sort_values(kind="stable").index]


def _qrels_table(file: InputFile) -> Table:
    text = trec.content(file)
    first = trec.first_columns(text)
    read = partial(trec.read_lines, file, text)
    if len(first) < 3:
        raise unknown_header(file, JUDGMENTS)
    # A first line that lost a column must not pass for the three-column form.
    if all(len(line.split()) in (0, 3) for line in text.split("\n", 50)[:50]):
        table = read(["topic", "record", "grade"])
        if len(table.frame) == 1 or not table.frame[1].isin(["0", "Q0"]).all():
            return table
    return read(QRELS_COLUMNS)


class _Grades:
    """Turns a cell into a grade on the scale. Nothing is ever rounded or clipped onto it."""

    def __init__(self, scale: Sequence[Level], mapping: Mapping[str, int]) -> None:
        self.grades = [level.grade for level in scale]
        self.known: dict[str | float, int] = {self._key(level.label): level.grade for level in scale}
        self.known |= {
            key.removesuffix(" relevant"): grade
            for key, grade in self.known.items()
            if isinstance(key, str) and key != "relevant"
        }
        self.known |= {float(grade): grade for grade in self.grades}
        for spelling, grade in mapping.items():
            if grade >= 0 and grade not in self.grades:
                raise InputError(f"--map gives the grade {grade}, which is not on the scale {self.grades}.")
            self.known[self._key(spelling)] = grade

    @staticmethod
    def _key(text: str) -> str | float:
        try:
            return number(text)
        except InputError:
            return " ".join(text.casefold().replace("_", " ").replace("-", " ").split())

    def __call__(self, text: str) -> int | None:
        key = self._key(text)
        if key in self.known:
            return self.known[key] if self.known[key] >= 0 else None
        if key == "" or (isinstance(key, float) and key < 0):
            return None
        raise InputError(
            f"The grade {quote(text)} is not on the campaign's scale ({', '.join(map(str, self.grades))}). "
            "Say what the file's grades mean with --map, for example --map 1=2,2=1,3=0; -1 stands for unjudged."
        )


def _name(text: str) -> str:
    if not (name := clean_line(text)):
        raise InputError("The assessor is missing. Fill it in, or name one for the whole file with --assessor.")
    return name


def _time(text: str) -> datetime.datetime | None:
    try:
        time = datetime.datetime.fromisoformat(text) if text else None
        return time and (time if time.tzinfo else time.replace(tzinfo=datetime.UTC)).astimezone(datetime.UTC)
    except (ValueError, OverflowError):
        raise InputError(f"{quote(text)} is not a time such as 2027-01-31T14:05:00Z.") from None


def _round(text: str) -> str:
    if text and text not in ROUNDS:
        raise InputError(f"{quote(text)} is not a round. The rounds are {', '.join(ROUNDS)}.")
    return text or ROUNDS[0]


def _rendition(text: str) -> str:
    return "" if text in ("", "original") else languages.resolve(text)


def _without_repeats(file: InputFile, rows: pd.DataFrame) -> pd.DataFrame:
    rows = rows.drop_duplicates([*TASK, "grade"])
    graded = rows[rows["grade"].notna()]
    if (again := graded.duplicated(TASK)).any():
        second = graded[again].iloc[0]
        first = graded[(graded[TASK] == second[TASK]).all(axis="columns")].iloc[0]
        raise file.error(
            f"{quote(first['assessor'])} grades topic {quote(first['topic'])}, record {quote(first['record'])} as "
            f"{first['grade']} on line {first.name} and as {second['grade']} on line {second.name}. "
            "Remove one, or name each line's assessor in a column."
        )
    return rows


def qrels_text(qrels: pd.DataFrame) -> str:
    rows = zip(qrels["topic"].tolist(), qrels["record"].tolist(), qrels["grade"].tolist(), strict=True)
    return "".join(f"{topic} 0 {record} {grade}\n" for topic, record, grade in rows)


def read_mapping(text: str) -> dict[str, int]:
    """From `1=2,2=1,maybe=-1`."""
    mapping = {}
    for entry in filter(str.strip, text.split(",")):
        if not (match := re.fullmatch(r"(.+)[=:]\s*(-?[0-9]{1,9})\s*", entry)):
            raise InputError(f"{quote(entry)} in --map is not of the form OLD=NEW, where NEW is a grade.")
        mapping[match[1].strip()] = int(match[2])
    return mapping
