"""The cells of an .xlsx workbook, as the text that its owner sees."""

import datetime
import io
import re
import warnings
import zipfile
from typing import Any

import openpyxl

from pooling.errors import InputError
from pooling.formats.files import MB, WHOLE_FILE_LIMIT, InputFile, check_unpacking


def read_sheets(file: InputFile) -> dict[str, list[tuple[int, list[str]]]]:
    """Each visible sheet's rows that hold something, with their numbers."""
    data = file.read()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        check_unpacking(file.name, len(data), unpacked)
        if unpacked > WHOLE_FILE_LIMIT:
            raise file.error(f"The workbook unpacks to more than the limit of {WHOLE_FILE_LIMIT // MB} MB.")
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions, not cells.
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return {sheet.title: _rows(sheet) for sheet in workbook.worksheets if sheet.sheet_state == "visible"}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets out whatever its zip and XML layers raise.
        raise file.error(f"This is a zip archive, but no readable .xlsx workbook ({error}).") from None


def _rows(sheet: Any) -> list[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # The stated size is often wrong, in either direction.
    rows = ((number, [_shown(cell) for cell in row]) for number, row in enumerate(sheet.iter_rows(), 1))
    return [(number, cells) for number, cells in rows if any(cells)]


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, float | int) and not isinstance(value, bool) and value == int(value):
        # The format 000 is how a spreadsheet shows the id 007.
        width = len(cell.number_format) if re.fullmatch("0+", cell.number_format or "") else 0
        return str(int(value)).zfill(width)
    return str(value).strip()
