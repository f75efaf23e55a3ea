"""The one writer of tables: any DataFrame as aligned text, CSV, JSON, xlsx, LaTeX or a page's cells."""

import csv
import io
import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import pandas as pd

from pooling.errors import InputError, quote
from pooling.formats import latex
from pooling.formats.tables import FORMULA

_CELL_LIMIT, _ROW_LIMIT = 32_767, 1_048_575  # Excel's.
_ONE_DECIMAL = re.compile(r"percent.*|leniency|(mean_)?hits|median_of_sisters")


class Shown(NamedTuple):
    """A table for reading, with its numbers rounded."""

    headers: list[str]
    rows: list[tuple[str, ...]]
    numeric: list[bool]


def render(frame: pd.DataFrame, form: str, digits: int = 4) -> bytes:
    """Only the forms `table` and `latex`, which are for reading, round to `digits`."""
    if form == "xlsx":
        return workbook({"Sheet": frame})
    if form in ("table", "latex"):
        return (_aligned(shown(frame, digits)) if form == "table" else latex.table(*titled(frame, digits))).encode()
    headers, columns = _cells(frame)
    if form == "json":
        rows = [dict(zip(headers, row, strict=True)) for row in zip(*columns, strict=True)]
        return (json.dumps(rows, ensure_ascii=False, indent=1) + "\n").encode()
    return _csv(headers, columns).encode()


def _cells(frame: pd.DataFrame) -> tuple[list[str], list[list[Any]]]:
    columns = [column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items()]
    return list(map(str, frame.columns)), columns


def shown(frame: pd.DataFrame, digits: int = 4) -> Shown:
    headers, columns = _cells(frame)
    texts = [
        [_shown(cell, 1 if _ONE_DECIMAL.fullmatch(header) else digits, header.startswith("p_")) for cell in cells]
        for header, cells in zip(headers, columns, strict=True)
    ]
    numeric = [not any(isinstance(cell, str) for cell in cells) for cells in columns]
    return Shown(headers, list(zip(*texts, strict=True)), numeric)


def titled(frame: pd.DataFrame, digits: int = 4) -> Shown:
    """As `shown`, with headers in words. A measure's name has capitals, and stays as it is."""
    table = shown(frame, digits)
    words = [
        header.replace("_", " ").replace("percent", "%") if header.islower() else header for header in table.headers
    ]
    return table._replace(headers=[own.capitalize() if own.islower() and own[:2] != "p " else own for own in words])


def _csv(headers: list[str], columns: list[list[Any]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_no_formulas(headers))
    writer.writerows(zip(*map(_no_formulas, columns), strict=True))
    return out.getvalue()


def _no_formulas(cells: list[Any]) -> list[Any]:
    risky = {cell for cell in set(cells) if isinstance(cell, str) and FORMULA.match(cell)}
    return [f"'{cell}" if cell in risky else cell for cell in cells] if risky else cells


def _aligned(table: Shown) -> str:
    lines = [table.headers, *table.rows]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    pads = [str.rjust if number else str.ljust for number in table.numeric]
    padded = ((pad(cell, width) for cell, width, pad in zip(line, widths, pads, strict=True)) for line in lines)
    return "".join("  ".join(line).rstrip() + "\n" for line in padded)


def _shown(cell: object, digits: int, is_probability: bool) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"<{10**-digits:.{digits}f}" if is_probability and cell < 10**-digits else f"{cell:z,.{digits}f}"
    return f"{cell:,}" if isinstance(cell, int) else " ".join(str(cell).split())


def workbook(sheets: Mapping[str, pd.DataFrame]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    tables = {name: _cells(frame) for name, frame in sheets.items()}
    for _, columns in tables.values():
        if columns and len(columns[0]) > _ROW_LIMIT:
            raise InputError(f"A sheet holds at most {_ROW_LIMIT:,} rows. Choose the format csv.")
        for value in (value for column in columns for value in column if isinstance(value, str)):
            if len(value) > _CELL_LIMIT:
                raise InputError(
                    f"The text {quote(value)} is too long for a spreadsheet's cell. Choose the format csv."
                )

    def cell(sheet: Any, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"  # Otherwise a leading = makes a formula.
        return text

    book = openpyxl.Workbook(write_only=True)
    for name, (headers, columns) in tables.items():
        sheet = book.create_sheet(name)
        for row in [headers, *zip(*columns, strict=True)]:
            sheet.append([cell(sheet, value) for value in row])
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()
