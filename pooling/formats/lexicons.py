"""Lexicons: quad-lexicon lines, term tables, SKOS and multilingual MeSH."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pooling import languages
from pooling.errors import InputError, quote
from pooling.formats import markup
from pooling.formats.columns import Layout
from pooling.formats.files import InputFile, open_input
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.tables import read_table
from pooling.formats.values import clean_line
from pooling.translation.lexicons import Entry

TERMS = Layout(
    {
        "concept": "id conceptid concept uri",
        "term": "term preferredterm preflabel label descriptor begriff terme término",
        "synonyms": "synonyms synonym altlabel altlabels synonyme synonymes sinónimos",
    },
    required=[["term"]],
    by_language=["term", "synonyms"],
    bare_language="term",
)
TERM_LIMIT = 500
ENOUGH_TO_DETECT = 50  # Keys.
Label = tuple[str, str, bool]  # Language, term, and whether it is the preferred one.
_RDF = re.compile(r"(?im)^ *@?(prefix|base) +\S* *<|^<https?:|<rdf:RDF\b")
_SKOS, _XL = "http://www.w3.org/2004/02/skos/core#", "http://www.w3.org/2008/05/skos-xl#"


def read_lexicon(path: str | Path, options: Options = DEFAULTS) -> list[Entry]:
    with open_input(path) as file:
        if _is_quad(file):
            entries = _quad_lines(file, options)
        else:
            concepts = (
                _table(file, options) if is_table(file) else _skos(file) if _RDF.search(file.head) else _mesh(file)
            )
            entries = [entry for labels in concepts for entry in _entries(labels)]
        if not entries:
            raise file.error("No term here has a preferred term in another language, so nothing could be translated.")
        if long := next((own.term for own in entries if len(own.term) > TERM_LIMIT), None):
            raise file.error(
                f"{quote(long)} is longer than a term's limit of {TERM_LIMIT} characters. Is this a lexicon?"
            )
        return entries


def _is_quad(file: InputFile) -> bool:
    return not (file.is_workbook or markup.is_markup(file)) and bool(re.search(r"\|\|\|\s*\w+\s*:", file.head))


def is_table(file: InputFile) -> bool:
    return file.is_workbook or not (_is_quad(file) or markup.is_markup(file) or _RDF.search(file.head))


def _entries(labels: Iterable[Label]) -> Iterator[Entry]:
    """Every term of a concept is a key, and leads to the other languages' preferred terms only."""
    own = [(code, term, is_preferred) for code, text, is_preferred in labels if (term := clean_line(text))]
    preferred: dict[str, str] = {}
    for code, term, is_preferred in own:
        if is_preferred:
            preferred.setdefault(code, term)
    targets = {
        code: "\t".join(f"{other}\t{term}" for other, term in preferred.items() if other != code) for code, _, _ in own
    }
    return (Entry(code, term, targets[code], preferred.get(code) == term) for code, term, _ in own if targets[code])


def _quad_lines(file: InputFile, options: Options) -> list[Entry]:
    """`Labmagen|||en:Abomasum|||es:Abomaso|||ID:M20`. The key's language is the one that its line omits."""
    lines: list[tuple[str, str, tuple[str, ...]]] = []
    shapes: dict[tuple[str, ...], tuple[str, ...]] = {}
    for number, line in enumerate(file.text.split("\n"), 1):
        try:
            key, *fields = clean_line(line).split("|||")
            targets = {}
            for label, colon, term in (own.partition(":") for own in fields if own.strip()):
                if not colon:
                    raise InputError(f"{quote(label)} lacks its language. Write it as in en:{label.strip()[:30]}.")
                if label.strip().upper() != "ID" or label.strip() == "id":  # The latter is Indonesian.
                    targets[languages.resolve(label)] = term.strip()
            if fields and key.strip() and any(targets.values()):
                shape = shapes.setdefault(tuple(targets), tuple(targets))
                lines.append(
                    (key.strip(), "\t".join([f"{code}\t{term}" for code, term in targets.items() if term]), shape)
                )
            elif (fields and not key.strip()) or (key and not fields and not key.startswith("#")):
                raise InputError(f"{quote(line)} is not a term with its translations, as in Angst|||en:Anxiety.")
        except InputError as error:
            raise file.error(str(error), number) from None
    labelled = {code for shape in shapes for code in shape}
    omitted = {shape: sorted(labelled - {*shape}) or _unlabelled(file, options, shape, lines) for shape in shapes}
    return [Entry(code, key, targets) for key, targets, shape in lines for code in omitted[shape]]


def _unlabelled(
    file: InputFile, options: Options, shape: tuple[str, ...], lines: list[tuple[str, str, tuple[str, ...]]]
) -> list[str]:
    """The keys' language, where no line names it. Too few keys to tell serve for each that it could be."""
    if options.language:
        return [options.language]
    possible = [code for code in options.languages if code not in shape]
    keys = [key for key, _, own in lines if own is shape]
    if len(possible) != 1 and len(keys) >= ENOUGH_TO_DETECT:
        detected = languages.detect(" ".join(keys[:: len(keys) // 150 + 1]), possible)
        possible = [detected] if detected in possible or not options.languages else possible
    if not possible:
        raise file.error("No line says which language the keys are in. Give it with --language.")
    return possible


def _table(file: InputFile, options: Options) -> Iterable[list[Label]]:
    table = read_table(file, TERMS, options)
    if table is None or len({field.language for field in table.fields.values()} - {""}) < 2:
        raise file.error(
            "A lexicon is quad-lexicon lines, SKOS, MeSH XML, or a table whose header names two or more languages, "
            "as in en,de or term_en,term_de,synonyms_de."
        )
    concepts: dict[object, list[Label]] = {}
    for line, cells in table.rows():
        labels = concepts.setdefault(("concept" in table and cells[table.position("concept")]) or line, [])
        for position, (name, code) in table.fields.items():
            # A line break in a term is a wrapped cell; among synonyms it is a list.
            parts = re.split("[;|]" if name == "term" else r"[;|\n]", cells[position]) if code else ()
            labels += [(code, part, name == "term") for part in parts]
    return concepts.values()


def _mesh(file: InputFile) -> Iterator[list[Label]]:
    for line, concept in markup.xml_elements(file, {"concept"}, stream=file.is_large):
        labels = []
        for term in concept.iter("term"):
            if not (code := languages.find(term.get("lang", ""))):
                raise file.error(
                    f'A term has the language {quote(term.get("lang", ""))}. Write it as in lang="eng".', line
                )
            is_preferred = term.get("preferred", "").lower() == "true"
            labels += [(code, markup.text_of(own), is_preferred) for own in term.iter("string")]
            labels += [(code, markup.text_of(own), False) for own in term.iter("permutation")]
        yield labels


def _skos(file: InputFile) -> Iterable[list[Label]]:
    import pyoxigraph as rdf

    is_xml = "<rdf:RDF" in file.head
    if is_xml and "<!ENTITY" in file.text:
        raise file.error("XML entities are not resolved. Write their text out, or take the thesaurus as Turtle.")
    text = re.sub(r"^\s*<\?xml.*?\?>", "", file.text)  # The text is decoded already, whatever that declares.
    labels: dict[object, list[tuple[object, bool]]] = {}
    forms: dict[object, object] = {}  # SKOS-XL keeps a label's text one step away.
    kinds = {
        space + name: name == "prefLabel" for space in (_SKOS, _XL) for name in ("prefLabel", "altLabel", "hiddenLabel")
    }
    try:
        for triple in rdf.parse(
            text, rdf.RdfFormat.RDF_XML if is_xml else rdf.RdfFormat.TURTLE, base_iri="file:///", lenient=True
        ):
            if (predicate := triple.predicate.value) in kinds:
                labels.setdefault(triple.subject, []).append((triple.object, kinds[predicate]))
            elif predicate == _XL + "literalForm":
                forms[triple.subject] = triple.object
    except SyntaxError as error:
        raise file.error(
            f"This is not well-formed {'RDF/XML' if is_xml else 'Turtle'}: {error.msg[:200]}", error.lineno
        ) from None
    for own in labels.values():
        literals = ((forms.get(label, label), is_preferred) for label, is_preferred in own)
        yield [
            (code, label.value, is_preferred)
            for label, is_preferred in literals
            if isinstance(label, rdf.Literal) and (code := languages.find(label.language or ""))
        ]
