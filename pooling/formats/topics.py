"""Topics from tables, XML, TREC SGML and JSON Lines, and back to a table."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from xml.etree.ElementTree import Element

from pooling import languages
from pooling.errors import InputError, quote
from pooling.formats import markup, objects
from pooling.formats.columns import LANGUAGE, Field, Layout
from pooling.formats.files import InputFile, open_input
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.tables import read_table, unknown_header
from pooling.topics import PARTS, Topic

if TYPE_CHECKING:
    import pandas as pd

TOPICS = Layout(
    {
        "id": "id topicid queryid qid num number identifier topicnumber topicno querynumber queryno no nr nummer topic",
        "query": "query queries querytext title topictitle text translation topic anfrage suchanfrage requête consulta",
        "description": "description desc topicdescription querydescription question summary informationneed "
        "beschreibung descripción",
        "narrative": "narrative narr topicnarrative",
        "language": f"{LANGUAGE} querylanguage targetlanguage targetlang",
        "source_language": "sourcelanguage sourcelang translatedfrom",
    },
    required=[["id"], ["query", "description", "narrative"]],
    by_language=list(PARTS),
    bare_language="query",
)
_SGML_LABEL = re.compile(r"(?i)^(Number|Topic|Description|Narrative)\s*:\s*")


class Entry(NamedTuple):
    """What one row, element or object says about a topic."""

    line: int | None
    values: list[tuple[Field, Any]]


def read_topics(paths: Iterable[str | Path], options: Options = DEFAULTS) -> list[Topic]:
    """The topics of all the files, merged by id."""
    merged = Merger(options)
    for path in paths:
        with open_input(path) as file:
            merged.add(file, _entries(file, options))
    return list(merged.topics.values())


class Merger:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.topics: dict[tuple[str, str], Topic] = {}
        self._origins: dict[tuple[tuple[str, str], Field], str] = {}

    def add(self, file: InputFile, entries: Iterable[Entry]) -> None:
        said: list[tuple[int | None, tuple[str, str], Field, str]] = []
        for line, values in entries:
            try:
                said += [(line, *statement) for statement in self._statements(values)]
            except InputError as error:
                raise file.error(str(error), line) from None
        if not said:
            raise file.error("The file holds no topics.")
        # One description beside queries in four languages is in one of them, and only its words say which.
        unlabelled = " ".join(text for _, _, field, text in said if not field.language)
        expected = {*self.options.languages, *(field.language for _, _, field, _ in said)}
        detected = unlabelled and (self.options.language or languages.detect(unlabelled, expected))
        for line, key, field, text in said:
            field = Field(field.name, field.language or detected)
            texts = getattr(self.topics.setdefault(key, Topic(key[0], source=key[1])), PARTS[field.name])
            origin = self._origins.setdefault((key, field), f"{file.name}, line {line}" if line else file.name)
            if texts.setdefault(field.language, text) != text:
                raise file.error(
                    f"Topic {quote(key[0])} has a second {languages.name(field.language)} {field.name}, "
                    f"{quote(text)}; the first is in {origin}. Remove one, or give each file its --language.",
                    line,
                )

    def _statements(self, values: list[tuple[Field, Any]]) -> list[tuple[tuple[str, str], Field, str]]:
        single = {field.name: value for field, value in values if field.name in ("id", "language", "source_language")}
        topic_id = self.options.topic_id(objects.id_text(single.get("id")))
        stated = "".join(objects.texts(single.get("language")))
        language = stated and languages.resolve(stated)
        texts = [
            (Field(field.name, code and languages.resolve(code)), text)
            for field, value in values
            if field.name in PARTS
            for code, own in (value.items() if isinstance(value, dict) else [(field.language, value)])
            if (text := " ".join(objects.texts(own)))
        ]
        if not texts and any(field.name == "query" for field, _ in values):
            raise InputError(f"Topic {quote(topic_id)} has no query.")
        if not language and any(field == Field("query") for field, _ in texts):
            language = self.options.required_language("its queries are")
        source = "".join(objects.texts(single.get("source_language")))
        key = (topic_id, source and languages.resolve(source))
        return [(key, Field(field.name, field.language or language), text) for field, text in texts]


def _entries(file: InputFile, options: Options) -> Iterator[Entry]:
    if objects.is_json(file):
        for line, item in objects.read_objects(file):
            for flat in _hc4(item) if isinstance(item.get("topics"), list) else [item]:
                yield _entry(file, line, flat, options)
    elif markup.is_markup(file):
        sgml = markup.root_name(file) == "top"
        if markup.root_name(file) == "topics" and "<top " in file.head:
            # FIRE's files are SGML under an XML root, and leave off a </top> here and there.
            file.text = re.sub(r"(</narr>\s*)(?=<top[ >]|</topics>)", r"\1</top>", file.text)
        elements = (
            markup.sgml_elements(file, "top", False) if sgml else markup.xml_elements(file, {"top", "topic", "query"})
        )
        for line, element in elements:
            yield _entry(file, line, _flattened(element, sgml), options)
    elif table := read_table(file, TOPICS, options, headless=["id", "query"]):
        for line, cells in table.rows():
            yield Entry(line, [(field, cells[i]) for i, field in table.fields.items()])
    else:
        raise unknown_header(file, TOPICS)


def _entry(file: InputFile, line: int | None, item: dict[str, Any], options: Options) -> Entry:
    try:
        fields = _fields(tuple(item), options)
    except InputError as error:
        raise file.error(str(error), line) from None
    values = list(item.values())
    return Entry(line, [(field, values[i]) for i, field in fields.items()])


@lru_cache(maxsize=256)
def _fields(keys: tuple[str, ...], options: Options) -> dict[int, Field]:
    fields = TOPICS.match(keys, options)
    TOPICS.check(keys, fields, options)
    return fields


def _flattened(element: Element, sgml: bool) -> dict[str, str]:
    def language(attributes: dict[str, str]) -> str:
        return attributes.get("lang") or attributes.get("xml:lang") or ""

    item = {name: value for name, value in element.attrib.items() if name.lower() in ("id", "number", "num")}
    item["language"] = language(element.attrib)
    for child in element:
        text = markup.text_of(child)
        name = "_".join(filter(None, [child.tag, language(child.attrib)]))
        item[name] = " ".join(filter(None, [item.get(name), _SGML_LABEL.sub("", text) if sgml else text]))
    return item if len(element) else item | {"query": markup.text_of(element)}


def _hc4(item: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """HC4 holds each topic in several wordings. Its machine translations are not the topic."""
    wordings = [own for own in item["topics"] if isinstance(own, dict)]
    topic = {"id": item.get("topic_id")}
    for own in wordings:
        if own.get("source", "original") in ("original", "human translation"):
            yield own | topic
    # Each collection's assessor wrote a narrative, in the language of the original.
    narratives = item.get("narratives")
    if wordings and isinstance(narratives, dict):
        lines = [
            f"{level.replace('_', ' ').capitalize()} ({languages.name(languages.find(code) or '')} records): {text}"
            for code, levels in narratives.items()
            if isinstance(levels, dict)
            for level, text in levels.items()
            if isinstance(text, str) and text.strip() not in ("", "N/A")
        ]
        yield topic | {"language": wordings[0].get("lang"), "narrative": "\n".join(map(str.strip, lines))}


def topic_table(topics: Sequence[Topic], order: Sequence[str] = ()) -> "pd.DataFrame":
    """`id`, then `query_LANG` and `description_LANG` per language; `narrative_LANG` where there is one."""
    codes = [code for topic in topics for part in PARTS.values() for code in getattr(topic, part)]
    columns = {"id": [topic.id for topic in topics]}
    for name, part in PARTS.items():
        for code in dict.fromkeys([*order, *codes]):
            cells = [getattr(topic, part).get(code, "") for topic in topics]
            if any(cells) or (code in order and name != "narrative"):
                columns[f"{name}_{code}"] = cells
    if any(topic.source for topic in topics):
        columns["source_language"] = [topic.source for topic in topics]
    import pandas as pd  # Reading topics does without it.

    return pd.DataFrame(columns, dtype=object)
