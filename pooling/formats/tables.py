"""The one reader of tables: CSV, TSV and xlsx, as people save them."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile, islice
from typing import Any, NamedTuple

import pandas as pd

from pooling.errors import InputError, count, quote, some
from pooling.formats import objects
from pooling.formats.columns import Field, Layout, plain
from pooling.formats.files import InputFile, Source
from pooling.formats.options import Options
from pooling.formats.values import TEXT_LIMIT

Row = tuple[int, list[str]]

SEPARATORS = "\t;,|"
HEADER_WITHIN = 30  # Rows; titles and export details may stand above it.
COLUMN_LIMIT = 2000

# What a spreadsheet would take for a formula. The writer puts an apostrophe before it.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_SEPARATOR_LINE = re.compile(r'(?i)"?sep=(.)"?[;,\t]*$', re.MULTILINE)
# In tab-separated text, quotes are the cell's own ("Harte" Drogen) unless some cell plainly needed them.
_NEEDED_QUOTES = re.compile(r'^"|""|\t"[^"\t]*[,;\n\t][^"]*"(\t|$)', re.MULTILINE)

csv.field_size_limit(max(csv.field_size_limit(), TEXT_LIMIT))


@dataclass
class Table:
    file: Source
    frame: pd.DataFrame  # Cells as text; the index is the line, the columns are positions.
    headers: list[str]
    fields: dict[int, Field] = field(default_factory=dict)

    def __contains__(self, name: str) -> bool:
        return Field(name) in self.fields.values()

    def position(self, name: str) -> int:
        return next(i for i, found in self.fields.items() if found == Field(name))

    def column(self, name: str, convert: Callable[[str], Any] = str) -> "pd.Series[Any]":
        """A field's cells, converted once per distinct value. An absent field is a column of empty cells."""
        if name not in self:
            return pd.Series([convert("")] * len(self.frame), index=self.frame.index, dtype=object)
        position = self.position(name)
        codes, distinct = pd.factorize(self.frame[position])
        values = []
        for code, text in enumerate(distinct.tolist()):
            try:
                values.append(convert(text))
            except InputError as error:
                line = self.frame.index[(codes == code).argmax()]
                raise self.file.error(str(error), line, self.headers[position]) from None
        return pd.Series(pd.Series(values, dtype=object).to_numpy()[codes], index=self.frame.index, dtype=object)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        return zip(self.frame.index, self.frame.to_numpy().tolist(), strict=True)


class _Header(NamedTuple):
    grid: str  # The separator, or the sheet's name.
    line: int
    cells: list[str]
    fields: dict[int, Field]
    complete: bool

    def fit(self) -> tuple[bool, int, int]:
        return self.complete, len(self.fields), len(self.cells)


def read_table(file: InputFile, layout: Layout, options: Options, headless: Sequence[str] = ()) -> Table | None:
    """The table under the best header, or one of just the `headless` fields. None if it is neither."""
    if objects.is_json(file):
        return _from_objects(file, layout, options)
    sheets, starts = _starts(file, options)

    def rows(grid: str, first_line: int) -> list[Row]:
        return (
            [row for row in sheets[grid] if row[0] >= first_line] if file.is_workbook else _rows(file, grid, first_line)
        )

    headers = [header for grid, start in starts.items() if (header := _header(grid, start, layout, options))]
    if file.is_workbook and len(fitting := [header.grid for header in headers if header.complete]) > 1:
        raise file.error(f"The sheets {some(fitting)} could each be meant. Choose one with --sheet.")
    if headers:
        header = max(headers, key=_Header.fit)
        try:
            layout.check(header.cells, header.fields, options)
        except InputError as error:
            raise file.error(str(error), header.line) from None
        body = [row for row in rows(header.grid, header.line)[1:] if row[1] != header.cells]
        return _table(file, body, header.cells, header.fields)
    for grid, start in starts.items():
        start = list(dropwhile(_is_title, start))
        if headless and start and all(_width(cells) == len(headless) for _, cells in start[:2]):
            body = rows(grid, start[0][0])
            _refuse_unknown_header(file, body, headless)
            return _table(file, body, list(headless), dict(enumerate(map(Field, headless))))
    if file.is_workbook or options.columns:
        widest = max((cells for start in starts.values() for _, cells in start[:5]), key=_width, default=[])
        raise unknown_header(file, layout, widest)
    return None


def _starts(file: InputFile, options: Options) -> tuple[dict[str, list[Row]], dict[str, list[Row]]]:
    """A workbook's sheets; and the first rows of each sheet, or under each separator."""
    if file.is_workbook:
        from pooling.formats.workbooks import read_sheets

        sheets = read_sheets(file)
        if options.sheet and options.sheet not in sheets:
            raise file.error(f"There is no sheet {quote(options.sheet)}. The sheets are {some(sheets)}.")
        return sheets, {name: rows[:HEADER_WITHIN] for name, rows in sheets.items() if options.sheet in ("", name)}
    declared = _SEPARATOR_LINE.match(file.text)
    separators = declared[1] if declared and declared[1] != '"' else SEPARATORS
    return {}, {separator: _first_rows(file.text, separator) for separator in separators}


def header_and_row(file: InputFile, layout: Layout, options: Options) -> tuple[list[str], list[str]]:
    """The likeliest header, even if no word of it is known, and the row under it. Numbers make no header."""
    _, starts = _starts(file, options)
    known = [header for grid, start in starts.items() if (header := _header(grid, start, layout, options))]
    if known:
        header = max(known, key=_Header.fit)
        rows = [cells for line, cells in starts[header.grid] if line >= header.line]
    else:
        grids = ([cells for _, cells in dropwhile(_is_title, start)] for start in starts.values())
        rows = max(grids, key=lambda rows: min(map(_width, rows[:3]), default=0), default=[])
        if not rows or _width(rows[0]) < 2 or any(map(str.isdigit, rows[0][0])):
            return [], []
    return rows[0], rows[1] if len(rows) > 1 else []


def _from_objects(file: InputFile, layout: Layout, options: Options) -> Table:
    """Flat JSON objects are rows. Inside one document, their position stands in for the line."""
    items = [(line or position, item) for position, (line, item) in enumerate(objects.read_objects(file), 1)]
    if len({line for line, _ in items}) < len(items):
        items = [(position, item) for position, (_, item) in enumerate(items, 1)]
    headers = list(dict.fromkeys(key for _, item in items for key in item))[:COLUMN_LIMIT]
    fields = layout.match(headers, options)
    try:
        layout.check(headers, fields, options)
    except InputError as error:
        raise file.error(str(error)) from None
    body = [
        (line, ["" if item.get(key) is None else str(item[key]).strip() for key in headers]) for line, item in items
    ]
    return _table(file, body, headers, fields)


def unknown_header(file: InputFile, layout: Layout, cells: Sequence[str] = ()) -> InputError:
    wanted = ", ".join(group[0] for group in layout.required)
    seen = some(filter(None, cells), 12) if cells or file.is_workbook else quote(file.text.lstrip().partition("\n")[0])
    return file.error(
        f"No header names the columns {wanted}; the file starts with {seen or 'nothing'}. "
        f"Add a header, or name the columns as in --column {layout.required[0][0]}=HEADER."
    )


def _header(grid: str, start: list[Row], layout: Layout, options: Options) -> _Header | None:
    candidates = []
    for position, (line, cells) in enumerate(start):
        # A tab inside a cell means that this is a row of tab-separated text, split at the commas of its prose.
        possible = 1 < _width(cells) <= COLUMN_LIMIT and not any("\t" in cell for cell in cells)
        fields = layout.match(cells, options) if possible else {}
        complete = not layout.missing(fields)
        # Further down, one known word is more likely a cell's content than a header.
        if len(fields) > 1 or (position == 0 and (complete or 0 in fields)):
            candidates.append(_Header(grid, line, cells, fields, complete))
    return max(candidates, key=lambda header: (header.complete, len(header.fields)), default=None)


def _is_title(row: Row) -> bool:
    """Words alone in a row. One word could be an id that lost its text."""
    return _width(row[1]) == 1 and " " in row[1][0]


def _refuse_unknown_header(file: InputFile, body: list[Row], headless: Sequence[str]) -> None:
    numbered = [any(map(str.isdigit, cells[0])) for _, cells in body[:HEADER_WITHIN]]
    if len(numbered) > 1 and not numbered[0] and all(numbered[1:]):
        line, cells = body[0]
        mapping = " ".join(f"--column {name}={plain(cell)}" for name, cell in zip(headless, cells, strict=False))
        raise file.error(f"{some(cells)} looks like a header, but not a known one. If it is, add {mapping}.", line)


def _table(file: InputFile, body: list[Row], headers: list[str], fields: dict[int, Field]) -> Table:
    if not body:
        raise file.error("The table has a header, but no rows.")
    # A cell beyond the last header is the second half of a text that held the separator.
    width = _width(headers)
    for line, cells in body:
        if len(cells) > width and any(cells[width:]) and not file.is_workbook:
            raise file.error(
                f"The row has {count(_width(cells), 'cell')}, but the table has {count(width, 'column')}. "
                "Put a text that holds the separator in double quotes.",
                line,
            )
        cells[width:] = [""] * (width - len(cells))
    frame = pd.DataFrame([cells for _, cells in body], index=[line for line, _ in body], dtype=object)
    return Table(file, frame, headers[:width], fields)


def _width(cells: list[str]) -> int:
    return next((len(cells) - i for i, cell in enumerate(reversed(cells)) if cell), 0)


def _first_rows(text: str, separator: str) -> list[Row]:
    """Line by line, so that a stray quote in a title cannot swallow the header."""
    lines = enumerate(islice(text[: 4 * TEXT_LIMIT].split("\n", 200), 200), 1)
    rows = (
        (
            number,
            [
                cell.strip()
                for cell in next(csv.reader([line[:TEXT_LIMIT]], delimiter=separator, skipinitialspace=True), [])
            ],
        )
        for number, line in lines
        if not _SEPARATOR_LINE.match(line) and not line.startswith("```")
    )
    return list(islice((row for row in rows if any(row[1])), HEADER_WITHIN))


def _rows(file: InputFile, separator: str, first_line: int) -> list[Row]:
    text = file.text.split("\n", first_line - 1)[-1].rstrip().removesuffix("\n```")
    if separator != "\t":
        return _parse(file, text, separator, first_line, quoted=True)
    if _NEEDED_QUOTES.search(text):
        try:
            return _parse(file, text, separator, first_line, quoted=True)
        except InputError:
            pass  # Not quoting after all: a cell merely starts with a quotation.
    return _parse(file, text, separator, first_line, quoted=False)


def _parse(file: InputFile, text: str, separator: str, first_line: int, quoted: bool) -> list[Row]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=separator,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=True,
    )
    guarded = "'" in text
    rows, line = [], first_line
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if guarded:
                cells = [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]
            if any(cells):
                rows.append((line, cells))
            line = first_line + reader.line_num
    except csv.Error as error:
        if "limit" in str(error):
            raise file.error(f"A cell is longer than the limit of {TEXT_LIMIT:,} characters.", line) from None
        raise file.error(
            "A double quote opens a cell and does not close it at the cell's end. "
            'Quote the whole cell and double the quotes inside, as in """time management"" AND stress".',
            line,
        ) from None
    return rows
