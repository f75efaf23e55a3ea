"""From the fields of any record format to a Record."""

import hashlib
import math
import re
from functools import lru_cache
from typing import Any

from pooling import languages
from pooling.errors import InputError, quote, some
from pooling.formats.columns import LANGUAGE, Field, Layout, plain
from pooling.formats.objects import id_text, texts
from pooling.formats.options import Options
from pooling.formats.values import check_id, clean_text, yes
from pooling.records import OWN_FIELDS, TEXT_FIELDS, Record

RECORDS = Layout(
    {
        "id": "id recordid docno docid documentid corpusid key eid pid pmid record identifier",
        "language": f"{LANGUAGE} la",
        "title": "title ti articletitle documenttitle headline titel titre título",
        "abstract": "abstract abstractnote ab text contents content body passage summary description "
        "zusammenfassung résumé resumen",
        "keywords": "keywords keyword kw authorkeywords subjects subject descriptors mesh meshterms tags manualtags "
        "schlagwörter schlagworte motsclés palabrasclave",
        "authors": "authors author au creators creator byline autor autoren auteurs autores",
        "source": "sourcetitle source journal publicationtitle containertitle venue bib quelle",
        "year": "year publicationyear py pubyear jahr année año",
        "doi": "doi",
        "machine_translated": "machinetranslated",
        "language_detected": "languagedetected",
    },
    required=[["title", "abstract"]],
    by_language=TEXT_FIELDS,
)
# How R, pandas, databases and spreadsheets write a missing value.
MISSING = {"na", "nan", "n/a", "#n/a", "null", "<na>", "\\n"}
_NESTING_LIMIT = 20


@lru_cache(maxsize=1024)
def fields_of(keys: tuple[str, ...], options: Options) -> dict[int, Field]:
    return RECORDS.match(keys, options)


def make_record(item: dict[str, Any], options: Options) -> Record:
    fields = fields_of(tuple(item), options)
    given: dict[str, list[Any]] = {}
    pieces: dict[str, dict[str, list[str]]] = {name: {} for name in TEXT_FIELDS}
    further: dict[str, Any] = {}
    for i, (key, value) in enumerate(item.items()):
        field = fields.get(i)
        if field is None:
            # A column `id` that lost to --column id=DOI is still worth keeping, under a free name.
            further[
                f"original_{clean_text(key)}"
                if key in OWN_FIELDS or plain(key) in RECORDS.spellings
                else clean_text(key)
            ] = _further(value)
        elif field.name in pieces:
            for spelling, own in value.items() if isinstance(value, dict) else [(field.language, value)]:
                if found := _terms(own) if field.name == "keywords" else texts(own):
                    pieces[field.name].setdefault(spelling and _code(spelling), []).extend(found)
        elif value is not None and value != "":
            given.setdefault(field.name, []).append(value)

    described = {name: _further(_single(values[0])) for name, values in given.items() if name not in OWN_FIELDS}
    if "authors" in given:
        described["authors"] = [name for value in given["authors"] for name in _names(value)]
    record = Record("", "", further=described | further)
    marks = _machine_marks(given["machine_translated"][0]) if "machine_translated" in given else {}
    _settle_language(record, given, pieces, marks, options)
    for name, by_language in pieces.items():
        if "" in by_language:
            by_language[record.language] = by_language.pop("") + by_language.get(record.language, [])
        joint = " / " if name == "title" else "\n\n"
        for code, parts in by_language.items():
            unique = list(dict.fromkeys(parts))
            getattr(record, name)[code] = unique if name == "keywords" else joint.join(unique)
    record.machine_translated = {
        name: kept for name, codes in marks.items() if (kept := [code for code in codes if code in pieces[name]])
    }
    stated_id = id_text(given.get("id", [None])[0])
    if not stated_id and not (record.title or record.abstract):
        raise InputError(
            f"This has no id, title or abstract, only {some(item, 12)}. Remove it, or map them with --column."
        )
    record.id = check_id(stated_id, "record") if stated_id else _stable_id(record)
    return record


def _single(value: Any) -> Any:
    """Solr's default schema makes a list of everything, even of a year."""
    return value[0] if isinstance(value, list) and len(value) == 1 else value


def _code(spelling: str) -> str:
    return spelling if spelling == languages.UNKNOWN else languages.resolve(spelling)


@lru_cache(maxsize=256)
def _stated_languages(*written: str) -> tuple[list[str], list[str]]:
    """The names as the source has them, and the codes of those that are languages."""
    stated = [part for text in written for part in re.split(r"\s*[;,/|]\s*", text)]
    stated = [] if "/".join(stated).lower() in MISSING else stated
    return stated, [code for code in map(languages.find, stated) if code and code not in ("mul", "mis", "zxx")]


def _settle_language(
    record: Record,
    given: dict[str, list[Any]],
    pieces: dict[str, dict[str, list[str]]],
    marks: dict[str, list[str]],
    options: Options,
) -> None:
    stated, codes = _stated_languages(*texts(given.get("language", [None])[0]))
    record.language_detected = "language_detected" in given and yes("".join(texts(given["language_detected"][0])))
    if len(set(codes)) == 1:
        record.language = codes[0]
        return
    if stated and not codes:
        # The source says something that names no language. A guess could send it to the wrong reader.
        record.language = languages.UNKNOWN
        if stated != [languages.UNKNOWN]:
            record.further["stated_language"] = ", ".join(stated)
        return
    labelled = [code for name in TEXT_FIELDS for code in pieces[name] if code and code not in marks.get(name, ())]
    unlabelled = " ".join(text for name in TEXT_FIELDS for text in pieces[name].get("", ()))
    default = "" if codes else options.default_language
    if default and (unlabelled or not labelled or default in labelled):
        record.language = default
    elif unlabelled or not labelled:
        record.language, record.language_detected = languages.detect(unlabelled, codes or options.languages), True
    else:
        record.language = next((code for code in codes if code in labelled), labelled[0])
        record.language_detected = len(set(labelled)) > 1


def _machine_marks(value: Any) -> dict[str, list[str]]:
    """Field to languages. Languages alone mark every field."""
    marks = value if isinstance(value, dict) else dict.fromkeys(TEXT_FIELDS, value)
    for name in marks.keys() - set(TEXT_FIELDS):
        raise InputError(f"machine_translated names {quote(name)}, but only {', '.join(TEXT_FIELDS)} can be.")
    return {name: [_code(code) for code in _terms(codes)] for name, codes in marks.items() if codes}


def _terms(value: Any) -> list[str]:
    if not isinstance(value, str):
        return texts(value)
    return [term for part in re.split(r"[;|\n]", clean_text(value)) if (term := part.strip())]


def _names(value: Any) -> list[str]:
    def name(person: Any) -> Any:
        if not isinstance(person, dict):
            return person
        return person.get("name") or ", ".join(
            text for part in person.values() if isinstance(part, str) for text in texts(part)
        )

    return texts([name(person) for person in value]) if isinstance(value, list) else _terms(name(value))


def _further(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        return clean_text(value)
    if depth > _NESTING_LIMIT:
        raise InputError(f"A field is nested more than {_NESTING_LIMIT} deep.")
    if isinstance(value, list):
        return [_further(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {clean_text(key): _further(item, depth + 1) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _stable_id(record: Record) -> str:
    """From what identifies the publication, so that a fresh export of the same records gives the same ids."""
    described = ["".join(texts(record.further.get(name))) for name in ("authors", "year", "doi")]
    identity = plain(
        " ".join(map(str, [*sorted(record.title.values()), *sorted(record.abstract.values()), *described]))
    )
    return "rec-" + hashlib.sha256(identity.encode()).hexdigest()[:16]
