"""Which of an engine's fields hold a record's."""

import json
from pathlib import Path

from pooling.errors import InputError, quote
from pooling.formats.files import open_input
from pooling.formats.record_fields import RECORDS


def read_mapping(path: str | Path) -> list[tuple[str, str]]:
    with open_input(path) as file:
        try:
            return parse_mapping(file.text)
        except InputError as error:
            raise file.error(str(error)) from None


def parse_mapping(text: str) -> list[tuple[str, str]]:
    """`(field, source)` from JSON such as `{"id": "ID", "abstract": {"de": ["ABHR_D", "ABNHR_D"]}}`."""
    try:
        item = json.loads(text)
    except (ValueError, RecursionError) as error:
        item = error
    if not isinstance(item, dict):
        cause = f" ({item})" if isinstance(item, ValueError) else ""
        raise InputError(f'A mapping is a JSON object, such as {{"id": "ID", "title": {{"de": "TI_D"}}}}{cause}.')
    mapping = []
    for field, value in item.items():
        for language, sources in value.items() if isinstance(value, dict) else [("", value)]:
            for source in sources if isinstance(sources, list) else [sources]:
                if not isinstance(source, str) or not source.isprintable():
                    raise InputError(f"{quote(field)} maps to {quote(source)}, which is not a field's name.")
                mapping.append((RECORDS.canonical("_".join(filter(None, [field, language]))), source))
    return mapping
