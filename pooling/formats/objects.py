"""The objects of a JSON or JSON Lines file."""

import json
import re
from collections.abc import Iterator
from typing import Any

from pooling.errors import InputError, quote
from pooling.formats.files import MB, WHOLE_FILE_LIMIT, InputFile
from pooling.formats.values import clean_text

# pandas writes a missing value as NaN, which is not JSON and which no database stores.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None)
_LISTS = ("docs", "records", "documents", "topics", "queries", "data", "items")


def is_json(file: InputFile) -> bool:
    return bool(re.match(r'\{\s*["}]|\[\s*[\[\]{]', file.head)) and not file.is_workbook


def read_objects(file: InputFile) -> Iterator[tuple[int | None, dict[str, Any]]]:
    """Each object with its line, which is None inside a document of several lines."""
    lines = file.lines()
    started = False
    for number, line in lines:
        if line.isspace():
            continue
        try:
            value = _DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            # A first line that is merely unfinished opens a document.
            if started or getattr(error, "pos", 0) < len(line.rstrip()):
                raise _not_json(file, error, number) from None
            for item in _items(file, _document(file, number, line, lines), None):
                yield None, item
            return
        started = True
        for item in _items(file, value, number):
            yield number, item


def _document(file: InputFile, number: int, first: str, rest: Iterator[tuple[int, str]]) -> Any:
    parts, size = [first], 0
    for _, line in rest:
        parts.append(line)
        if (size := size + len(line)) > WHOLE_FILE_LIMIT:
            raise file.error(f"One JSON document may have {WHOLE_FILE_LIMIT // MB} MB. Use JSON Lines, which streams.")
    try:
        return _DECODER.decode("".join(parts))
    except (ValueError, RecursionError) as error:
        raise _not_json(file, error, number + getattr(error, "lineno", 1) - 1) from None


def _not_json(file: InputFile, error: Exception, line: int) -> InputError:
    if isinstance(error, json.JSONDecodeError):
        return file.error(f"This is not valid JSON: {error.msg}, at {quote(error.doc[error.pos :][:30])}.", line)
    return file.error("This JSON is nested too deeply, or holds a number that is too long.", line)


def _items(file: InputFile, value: Any, line: int | None) -> list[dict[str, Any]]:
    if isinstance(value, dict) and not any(key.lower().endswith("id") or key == "title" for key in value):
        inner = value["response"] if isinstance(value.get("response"), dict) else value  # Solr's wrapping.
        value = next((inner[key] for key in _LISTS if isinstance(inner.get(key), list)), value)
    items = value if isinstance(value, list) else [value]
    for item in items:
        if not isinstance(item, dict):
            raise file.error(f"An object in braces is expected, not {quote(item)}.", line)
    return items


def texts(value: Any) -> list[str]:
    """The strings in a value, which may be a list, as in Solr's multi-valued fields."""
    if isinstance(value, str):
        return [text] if (text := clean_text(value)) else []
    if value is None:
        return []
    if isinstance(value, int | float):
        return [str(value)]
    if isinstance(value, list) and list not in (kinds := set(map(type, value))):
        if kinds == {str}:
            return list(filter(None, map(clean_text, value)))
        return [text for item in value for text in texts(item)]
    raise InputError(f"Text is expected, not {quote(json.dumps(value))}.")


def id_text(value: Any) -> str:
    """An id as written. A JSON fraction has lost its spelling, so it cannot be one."""
    if isinstance(value, list) and len(value) == 1:
        value = value[0]
    if value is None or isinstance(value, str) or type(value) is int:
        return "" if value is None else str(value).strip()
    raise InputError(f"The id {quote(value)} is neither text nor a whole number. Put it in double quotes.")
