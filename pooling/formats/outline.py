"""A file's columns and what each is taken for, so that a lead can correct it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pooling.errors import InputError
from pooling.formats import markup, objects
from pooling.formats.compa import FREE_FIELDS
from pooling.formats.files import open_input
from pooling.formats.judgments import JUDGMENTS
from pooling.formats.lexicons import TERMS, is_table
from pooling.formats.options import Options
from pooling.formats.record_fields import RECORDS
from pooling.formats.records import citation_format
from pooling.formats.runs import POOL, RUN
from pooling.formats.tables import header_and_row
from pooling.formats.topics import TOPICS

LAYOUTS = {"topics": TOPICS, "records": RECORDS, "compa": RECORDS, "runs": RUN, "pool": POOL, "judgments": JUDGMENTS}
LAYOUTS |= {"queries": TOPICS, "lexicon": TERMS}
SHOWN = 100


def outline(path: Path, kind: str, options: Options) -> list[tuple[str, str, str]]:
    """`(header, field or nothing, first value)`. Empty for a format whose fields are fixed."""
    layout = LAYOUTS[kind]
    headers: list[str] = []
    values: list[str] = []
    # Whatever is wrong with the file, reading it in earnest will say.
    with suppress(InputError), open_input(path) as file:
        if kind == "compa":
            headers = FREE_FIELDS
        elif objects.is_json(file):
            _, item = next(objects.read_objects(file), (None, {}))
            headers, values = list(item), [str(value) for value in item.values()]
        elif not markup.is_markup(file) and not citation_format(file) and (kind != "lexicon" or is_table(file)):
            headers, values = header_and_row(file, layout, replace(options, columns=()))
    fields = {}
    with suppress(InputError):
        fields = layout.match(headers, options)
    values += [""] * len(headers)
    columns = [(header, "_".join(filter(None, fields.get(i, ()))), values[i]) for i, header in enumerate(headers)]
    # Only what a page and a database can hold.
    return [
        (header, field, "".join(filter(str.isprintable, value[:80])))
        for header, field, value in columns
        if header and header.isprintable()
    ][:SHOWN]


def field_names(kind: str, languages: list[str]) -> list[str]:
    layout = LAYOUTS[kind]
    return [*layout.spellings, *(f"{name}_{code}" for name in layout.by_language for code in languages)]
