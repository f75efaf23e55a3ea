"""Which of an engine's fields hold a record's."""

from pathlib import Path

from pooling.errors import InputError, quote
from pooling.formats.files import open_input
from pooling.formats.objects import is_json, read_objects
from pooling.formats.record_fields import RECORDS


def read_mapping(path: str | Path) -> list[tuple[str, str]]:
    """`(field, source)` from JSON such as `{"id": "ID", "abstract": {"de": ["ABHR_D", "ABNHR_D"]}}`."""
    with open_input(path) as file:
        if not is_json(file):
            raise file.error('A mapping is a JSON object, such as {"id": "ID", "title": {"de": "TI_D"}}.')
        mapping = []
        for _, item in read_objects(file):
            for field, value in item.items():
                by_language = value.items() if isinstance(value, dict) else [("", value)]
                for language, sources in by_language:
                    for source in sources if isinstance(sources, list) else [sources]:
                        if not isinstance(source, str) or not source.isprintable():
                            raise file.error(f"{quote(field)} maps to {quote(source)}, which is not a field's name.")
                        mapping.append(("_".join(filter(None, [field, language])), source))
        try:
            return [(RECORDS.canonical(field), source) for field, source in mapping]
        except InputError as error:
            raise file.error(str(error)) from None
