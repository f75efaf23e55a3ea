"""The lines of TREC runs and qrels: columns parted by white space, no header."""

import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from pooling.errors import count, quote
from pooling.formats.columns import Field, Layout
from pooling.formats.files import InputFile
from pooling.formats.options import Options
from pooling.formats.tables import Table, read_table

_COMMENT = re.compile(r"^[ \t]*(#|```).*", re.MULTILINE)


def content(file: InputFile) -> str:
    """The text with comments blanked, so that line numbers stay true."""
    return _COMMENT.sub("", file.text) if "#" in file.text or "```" in file.text else file.text


def first_columns(text: str) -> list[str]:
    match = re.search(r"\S.{0,5000}", text)
    return match[0].split() if match else []


def through_spreadsheet(file: InputFile, layout: Layout, options: Options, names: Sequence[str]) -> Table | None:
    """TREC's columns after a spreadsheet saved them with its own separator or quotes. Its Q0 or 0 gives them away."""
    if not re.match(r'\s*([^\s;,]+[;,] *"?|"[^\s"]+"\t")Q?0"?[;,\t]', file.text):
        return None
    return read_table(file, layout, options, headless=names)


def read_lines(
    file: InputFile, text: str, names: Sequence[str], numeric: Sequence[str] = (), open_ended: bool = False
) -> Table:
    """Columns named in `numeric` come as floats if they all are plain numbers, and as text otherwise."""
    if "\0" in text:  # pandas would end the value there without a word.
        raise file.error("The line holds a NUL character.", text.count("\n", 0, text.index("\0")) + 1)
    width = len(names)
    floats = [i for i, name in enumerate(names) if name in numeric]
    try:
        frame = _frame(text, width, floats, open_ended)
        if not np.isfinite(frame[floats].to_numpy(dtype=float)).all():
            raise ValueError("left to the check of each value, which names the line")
    except ValueError:
        _check_widths(file, text, names, open_ended)
        frame = _frame(text, width, [], open_ended)
    if (frame[width - 1].to_numpy() == "").any() or not isinstance(frame.index, pd.RangeIndex):
        _check_widths(file, text, names, open_ended)
    if len(frame) == text.count("\n") + (not text.endswith("\n")):
        frame.index = pd.RangeIndex(1, len(frame) + 1)
    else:
        frame.index = pd.Index([n for n, line in enumerate(text.split("\n"), 1) if line.strip(" \t")])
    return Table(file, frame, list(names), dict(enumerate(map(Field, names))))


def _frame(text: str, width: int, floats: list[int], open_ended: bool) -> pd.DataFrame:
    types: dict[Any, Any] = {i: float if i in floats else object for i in range(width)}
    return pd.read_csv(
        io.BytesIO(text.encode()),
        sep=r"\s+",
        header=None,
        names=range(width),
        usecols=range(width) if open_ended else None,
        dtype=types,
        na_filter=False,
        quoting=csv.QUOTE_NONE,
        low_memory=False,
    )


def _check_widths(file: InputFile, text: str, names: Sequence[str], open_ended: bool) -> None:
    for number, line in enumerate(text.split("\n"), 1):
        width = len(re.findall(r"[^ \t]+", line))
        if width and (width < len(names) or (width > len(names) and not open_ended)):
            raise file.error(
                f"{quote(line.strip())} has {count(width, 'column')}, but needs {len(names)}: {' '.join(names)}.",
                number,
            )
