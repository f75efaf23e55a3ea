"""Records from any of the formats, told apart by content, and back to JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pooling.errors import InputError, quote, some
from pooling.formats import markup, objects, pubmed
from pooling.formats.columns import plain
from pooling.formats.files import InputFile, open_input
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.record_fields import MISSING, RECORDS, make_record
from pooling.records import MAPPED, TEXT_FIELDS, Record

Item = tuple[int | None, dict[str, Any]]
_CITATION_MARKS = {"medline": r"^PMID- *\d", "ris": r"^TY  ?-", "bibtex": r"^[ \t]*@[A-Za-z]+ *[{(]"}


def read_records(path: str | Path, options: Options = DEFAULTS) -> Iterator[tuple[int | None, Record]]:
    """Each record with its line, one at a time."""
    with open_input(path) as file:
        keys: dict[str, None] = {}
        any_text = False
        for position, (line, item) in enumerate(_items(file, options), 1):
            try:
                record = make_record(item, options)
            except InputError as error:
                raise file.error(str(error) if line else f"In record {position}: {error}", line) from None
            if options.columns or not any_text:
                keys |= dict.fromkeys(item)
            any_text = any_text or bool(record.title or record.abstract)
            yield line, record
        if not keys:
            raise file.error("The file holds no records.")
        for _, header in options.columns:
            if plain(header) not in map(plain, keys):
                raise file.error(f"--column names {quote(header)}, which no record has. They have {some(keys, 12)}.")
        if not any_text:
            raise file.error(
                f"No record has a title or an abstract. Their fields are {some(keys, 12)}. "
                "Name the right ones as in --column title=FIELD."
            )


def citation_format(file: InputFile) -> str:
    head = "" if file.is_workbook else file.head.replace("\r", "\n")
    return next((name for name, mark in _CITATION_MARKS.items() if re.search(mark, head, re.MULTILINE)), "")


def _items(file: InputFile, options: Options) -> Iterator[Item]:
    # Readers are imported on demand: most files need neither pandas nor a citation library.
    if objects.is_json(file):
        return objects.read_objects(file)
    if markup.is_markup(file):
        is_pubmed = markup.root_name(file).startswith(("pubmed", "medline"))
        return pubmed.read_xml(file) if is_pubmed else _trec_documents(file)
    form = citation_format(file)
    if form == "medline":
        return pubmed.read_medline(file)
    if form:
        from pooling.formats import citations

        return citations.read_ris(file) if form == "ris" else citations.read_bibtex(file)
    return _table_rows(file, options)


def _trec_documents(file: InputFile) -> Iterator[Item]:
    for line, element in markup.sgml_elements(file, "doc", fields_close=True):
        item = dict(element.attrib)
        for child in element:
            # Solr's update format, <field name="title">, has the same outline.
            name = child.get("name", child.tag) if child.tag == "field" else child.tag
            item[name] = "\n".join(filter(None, [item.get(name), markup.text_of(child)]))
        yield line, item


def _table_rows(file: InputFile, options: Options) -> Iterator[Item]:
    from pooling.formats.tables import read_table, unknown_header

    table = read_table(file, RECORDS, options, headless=["id", "abstract"])
    if table is None:
        raise unknown_header(file, RECORDS)
    for line, cells in table.rows():
        for i, field in table.fields.items():
            if field.name != "id" and len(cells[i]) < 5 and cells[i].lower() in MISSING:
                cells[i] = ""
        pairs = enumerate(zip(table.headers, cells, strict=True))
        yield (line, {header or f"column_{i + 1}": cell for i, (header, cell) in pairs if cell or i in table.fields})


def json_line(record: Record) -> str:
    return json.dumps(record.as_json(), ensure_ascii=False) + "\n"


def solr_documents(records: Iterable[Record]) -> Iterator[str]:
    """A JSON array for Solr's /update. A text's field ends in its language; `mt_` marks a machine translation."""
    yield "["
    for number, record in enumerate(records):
        document: dict[str, Any] = {"id": record.id, "language": record.language}
        for name in TEXT_FIELDS:
            human = record.by_people(name)
            document |= {
                f"{'' if code in human else 'mt_'}{name}_{code}": own for code, own in getattr(record, name).items()
            }
        document |= {f"{MAPPED}_{code}": own for code, own in record.mapped_keywords.items()}
        document |= {
            name: record.further[name] for name in ("authors", "source", "year", "doi") if name in record.further
        }
        yield ",\n"[not number :] + json.dumps(document, ensure_ascii=False)
    yield "\n]\n"
