"""The one writer of tables: any DataFrame as aligned text, CSV, JSON or xlsx."""

import csv
import io
import json
from typing import Any

import pandas as pd

from pooling.errors import InputError, quote
from pooling.formats.tables import FORMULA

_CELL_LIMIT, _ROW_LIMIT = 32_767, 1_048_575  # Excel's.


def render(frame: pd.DataFrame, form: str, digits: int = 4) -> bytes:
    """Only the form `table`, which is for reading, rounds to `digits`."""
    headers = list(map(str, frame.columns))
    columns = [column.astype(object).where(column.notna(), None).tolist() for _, column in frame.items()]
    if form == "xlsx":
        return _workbook(headers, columns)
    if form == "json":
        rows = [dict(zip(headers, row, strict=True)) for row in zip(*columns, strict=True)]
        return (json.dumps(rows, ensure_ascii=False, indent=1) + "\n").encode()
    return (_csv(headers, columns) if form == "csv" else _aligned(headers, columns, digits)).encode()


def _csv(headers: list[str], columns: list[list[Any]]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_no_formulas(headers))
    writer.writerows(zip(*map(_no_formulas, columns), strict=True))
    return out.getvalue()


def _no_formulas(cells: list[Any]) -> list[Any]:
    risky = {cell for cell in set(cells) if isinstance(cell, str) and FORMULA.match(cell)}
    return [f"'{cell}" if cell in risky else cell for cell in cells] if risky else cells


def _aligned(headers: list[str], columns: list[list[Any]], digits: int) -> str:
    padded = []
    for header, cells in zip(headers, columns, strict=True):
        texts = [header, *(_shown(cell, digits) for cell in cells)]
        pad = str.ljust if any(isinstance(cell, str) for cell in cells) else str.rjust
        width = max(map(len, texts))
        padded.append([pad(text, width) for text in texts])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*padded, strict=True))


def _shown(cell: object, digits: int) -> str:
    if cell is None:
        return "-"
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{cell:.{digits}f}"
    return f"{cell:,}" if isinstance(cell, int) else " ".join(str(cell).split())


def _workbook(headers: list[str], columns: list[list[Any]]) -> bytes:
    import openpyxl
    from openpyxl.cell import WriteOnlyCell

    if columns and len(columns[0]) > _ROW_LIMIT:
        raise InputError(f"A sheet holds at most {_ROW_LIMIT:,} rows. Choose the format csv.")
    for value in (value for column in columns for value in column if isinstance(value, str)):
        if len(value) > _CELL_LIMIT:
            raise InputError(f"The text {quote(value)} is too long for a spreadsheet's cell. Choose the format csv.")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"  # Otherwise a leading = makes a formula.
        return text

    for row in [headers, *zip(*columns, strict=True)]:
        sheet.append([cell(value) for value in row])
    out = io.BytesIO()
    workbook.save(out)
    return out.getvalue()
