"""What reference managers export: RIS and BibTeX."""

import logging
import re
from collections.abc import Iterator
from typing import Any

import rispy
from bibtexparser import model
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec

from pooling.errors import quote
from pooling.formats.files import InputFile

# Each field with rispy's names for the tags that databases use for it, the best first.
_RIS_FIELDS = {
    "id": ["id", "accession_number"],
    "title": ["title", "primary_title"],
    "abstract": ["abstract", "notes_abstract"],
    "authors": ["authors", "first_authors"],
    "source": ["journal_name", "secondary_title", "alternate_title3", "alternate_title2", "alternate_title1"],
    "year": ["year", "publication_year", "date"],
}
_RIS_TAG = re.compile(r"(?m)^([A-Z][A-Z0-9])(?:  - ?| -(?: |$))")
_SIGNS = {"textless": "<", "textgreater": ">", "textasciitilde": "~", "textbar": "|", "textunderscore": "_"}
_TEX = LatexNodes2Text(math_mode="text")
_TEX.latex_context.add_context_category(
    "exports",
    macros=[*(MacroTextSpec(*sign) for sign in _SIGNS.items()), MacroTextSpec("texttt", discard=False)],
    prepend=True,
)

# Both libraries log what is reported below as an error.
for _library in ("bibtexparser", "pylatexenc"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read_ris(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    # rispy gets one closed record at a time: given a file, it silently drops a record that lacks its ER.
    before, *blocks = re.split(r"(?m)^(?=TY  - )", _RIS_TAG.sub(r"\1  - ", file.text))
    line = 1 + before.count("\n")
    for i, block in enumerate([before, *blocks]):
        body, *rest = re.split(r"(?m)^ER  - ", block, maxsplit=1) if i else ["", block]
        if rest and (stray := _RIS_TAG.search(rest[0])) and stray[1] not in ("ER", "EF", "FN", "VR"):
            raise file.error(f"A record near here has the tag {stray[1]} before its TY. Start it with 'TY  - '.", line)
        if i:
            (entry,) = rispy.loads(_unwrapped(body) + "\nER  - ", enforce_list_tags=False)
            yield line, _ris_item(entry)
            line += block.count("\n")


def _unwrapped(body: str) -> str:
    """A line per tag, since rispy fails on a wrapped line of a repeated tag. A bare line under KW is a keyword."""
    entries: list[list[str]] = []
    for line in filter(str.strip, body.split("\n")):
        words = " ".join(line.split())
        if _RIS_TAG.match(line):
            entries.append([line[:6], words[4:].strip()])
        elif entries[-1][0].startswith("KW"):
            entries.append([entries[-1][0], words])
        else:
            entries[-1].append(words)
    return "\n".join(tag + " ".join(parts) for tag, *parts in entries)


def _ris_item(entry: dict[str, Any]) -> dict[str, Any]:
    entry |= entry.pop("unknown_tag", {})
    item = {
        field: entry.pop(name)
        for field, names in _RIS_FIELDS.items()
        if (name := next((name for name in names if entry.get(name)), None))
    }
    # Some databases give each section of an abstract a tag of its own; otherwise the first of a kind counts.
    item |= {name: item[name][0] for name in ("id", "source") if isinstance(item.get(name), list)}
    if year := re.search(r"\d{4}", str(item.get("year"))):
        item["year"] = year[0]
    if "id" in item:
        item["id"] = "_".join(str(item["id"]).split())
    if "keywords" in entry:
        entry["keywords"] = [term.lstrip("*") for term in entry["keywords"]]  # Ovid's mark of a main subject.
    return item | {name: value for name, value in entry.items() if name not in item}


def read_bibtex(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    for block in parse_string(file.text).blocks:
        line = (block.start_line or 0) + 1
        if isinstance(block, model.DuplicateBlockKeyBlock):
            block = block.ignore_error_block or block  # Repeated ids are judged where all formats' are.
        if isinstance(block, model.ParsingFailedBlock):
            raise file.error(
                f"The entry {quote(block.raw)} cannot be read. Check its braces and commas, and that no field repeats.",
                line,
            )
        if isinstance(block, model.Entry):
            raw = {field.key.lower(): str(field.value) for field in block.fields}
            try:
                yield line, _bibtex_item(raw) | {"id": block.key, "type": block.entry_type}
            except (RecursionError, LookupError, AttributeError, TypeError, ValueError):
                raise file.error(f"The LaTeX in the entry {quote(block.key)} cannot be read.", line) from None


def _bibtex_item(raw: dict[str, str]) -> dict[str, Any]:
    item: dict[str, Any] = {
        key: value if key in ("url", "doi", "file") else _from_tex(value) for key, value in raw.items()
    }
    if "author" in raw:
        # An "and" inside braces belongs to an organisation's name.
        names = split_multiple_persons_names(" ".join(raw["author"].split()))
        item["author"] = [_from_tex(name) for name in names]
    if "keywords" in item:
        item["keywords"] = item["keywords"].split(";" if ";" in item["keywords"] else ",")
    if container := next((key for key in ("journal", "journaltitle", "booktitle", "institution") if key in item), None):
        item["source"] = item.pop(container)
    if "language" not in item and "langid" in item:
        item["language"] = item.pop("langid")
    return item


def _from_tex(value: str) -> str:
    if re.search(r"[\\{}~]|--|``", value):
        # Exports leave %, &, a price's $ and the ~ of "about" bare, where LaTeX would take them for its own.
        value = re.sub(r"(?<!\\)([%&]|\$(?=\d)(?![^$\s]*\$|[^$]*[\\^_=<>][^$]*\$(?!\d)))", r"\\\1", value)
        value = _TEX.latex_to_text(re.sub(r"(?<![^\s(])~(?=\d)", r"{\\textasciitilde}", value))
    return " ".join(value.split())
