"""A BM25 index over records, for those who have no search engine."""

import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Self
from urllib.parse import urlencode

import tantivy
from tantivy import Occur, Query

from pooling import languages
from pooling.engines import queries
from pooling.engines.interface import Found, Search, for_language
from pooling.errors import InputError, quote
from pooling.records import TEXT_FIELDS, Record
from pooling.stop_words import is_stop_word
from pooling.words import WORD, fold, is_unspaced, stem, twos

FIELDS = (*TEXT_FIELDS, "authors")
RENDITIONS = ("original", "source", "machine", "mapped")
DEFAULTS = {"qf": "title abstract keywords authors", "renditions": "original,source", "languages": "all", "q.op": "OR"}
_NAMES = ""  # The "language" of authors, which are not stemmed.


@lru_cache(maxsize=500_000)
def _term(word: str, language: str) -> str:
    """A term carries its language. So all languages share one field, whose average length BM25 needs."""
    forms = twos(word) if is_unspaced(word) else [fold(stem(word.lower(), language))]
    return " ".join(f"{language}:{form}" for form in forms)


def _terms(text: str, language: str) -> str:
    return " ".join([_term(word, language) for word in WORD.findall(text)])


class Settings:
    def __init__(self, parameters: Sequence[Sequence[str]], language: str) -> None:
        given = {key: " ".join(values) for key, values in for_language(parameters, language).items()}
        for key in given.keys() - DEFAULTS.keys():
            raise InputError(f"The embedded index has no parameter {quote(key)}. It has {', '.join(DEFAULTS)}.")
        self.given = DEFAULTS | given
        words = {key: re.findall(r"[^\s,]+", value) for key, value in self.given.items()}
        fields = [re.fullmatch(rf"({'|'.join(FIELDS)})(?:\^(\d+\.?\d*))?", word) for word in words["qf"]]
        if not fields or not all(fields):
            raise InputError(f"qf is a choice of {', '.join(FIELDS)}, with weights if you like: 'title^2 abstract'.")
        if not words["renditions"] or not set(words["renditions"]) <= set(RENDITIONS):
            raise InputError(f"renditions is a choice of {', '.join(RENDITIONS)}.")
        if words["q.op"] not in (["AND"], ["OR"]):
            raise InputError("q.op is AND or OR.")
        self.weights = {field[1]: float(field[2] or 1) for field in fields if field}
        self.renditions = words["renditions"]
        self.languages = None if words["languages"] == ["all"] else languages.resolve_all(words["languages"])
        self.occur = Occur.Must if words["q.op"] == ["AND"] else Occur.Should


class EmbeddedIndex:
    """Built when it is entered and gone when it is left, so it can never lag behind the records."""

    def __init__(self, records: Iterable[Record], parameters: Sequence[Sequence[str]] = ()) -> None:
        for key, _ in parameters:
            if key.endswith(":renditions"):
                raise InputError("renditions decides what is indexed, so it cannot differ by query language.")
            Settings(parameters, key.rpartition(":")[0] or "en")
        self.records, self.parameters = records, parameters
        self.ids: list[str] = []
        self.languages: set[str] = set()

    def __enter__(self) -> Self:
        builder = tantivy.SchemaBuilder().add_unsigned_field("number", fast=True)
        for name in FIELDS:
            builder.add_text_field(name, tokenizer_name="whitespace")
        self.schema = builder.build()
        self.folder = tempfile.TemporaryDirectory(prefix="quadrel-index-", ignore_cleanup_errors=True)
        index = tantivy.Index(self.schema, self.folder.name)
        renditions = Settings(self.parameters, "en").renditions
        writer = index.writer(num_threads=1)
        for record in self.records:
            writer.add_document(self._document(record, renditions))
            self.ids.append(record.id)
        writer.commit()
        writer.wait_merging_threads()
        if not self.ids:
            raise InputError(
                "The embedded index searches the campaign's records, and there are none. Import them, or give --url."
            )
        index.reload()
        self.searcher = index.searcher()
        return self

    def __exit__(self, *_: object) -> None:
        self.folder.cleanup()

    def _document(self, record: Record, renditions: Sequence[str]) -> tantivy.Document:
        document = tantivy.Document()
        document.add_unsigned("number", len(self.ids))
        for name in TEXT_FIELDS:
            human = record.by_people(name)
            original = record.original_of(name)
            for code, text in getattr(record, name).items():
                if ("original" if code == original else "source" if code in human else "machine") in renditions:
                    self.languages.add(code)
                    for value in text if name == "keywords" else [text]:
                        document.add_text(name, _terms(value, code))
        for code, keywords in record.mapped_keywords.items() if "mapped" in renditions else ():
            self.languages.add(code)
            for value in keywords:
                document.add_text("keywords", _terms(value, code))
        for author in record.further.get("authors", ()):
            document.add_text("authors", _terms(author, _NAMES))
        return document

    def request(self, search: Search) -> str:
        settings = Settings(self.parameters, search.language).given
        return "embedded?" + urlencode({"q": search.query, "lang": search.language, **settings, "rows": search.rows})

    def search(self, search: Search) -> Found:
        query = self._group(queries.parse(search.query), search.language, Settings(self.parameters, search.language))
        limit = len(self.ids) if search.all_ids else search.rows + 20
        while True:
            result = self.searcher.search(query or Query.empty_query(), limit)
            scores = [round(score, 4) for score, _ in result.hits]
            # Tantivy breaks ties by its storage order, which differs between builds. So take every tie at the cut.
            if len(scores) < limit or limit >= len(self.ids) or scores[-1] < scores[search.rows - 1]:
                break
            limit *= 8
        numbers = self.searcher.fast_field_values("number", [address for _, address in result.hits])
        ranked = sorted(zip(scores, (self.ids[int(number or 0)] for number in numbers), strict=True), reverse=True)
        ids = [key for _, key in ranked]
        return Found(ids[: search.rows], result.count, sorted(ids) if search.all_ids else None)  # type: ignore[attr-defined]

    def _group(self, clauses: queries.Clauses, language: str, settings: Settings) -> Query | None:
        """As Lucene reads operators: AND makes both neighbours required, OR optional, and NOT excludes."""
        parts = []
        for position, clause in enumerate(clauses):
            if isinstance(clause, str):
                continue
            beside = [*clauses[max(position - 1, 0) : position], *clauses[position + 1 : position + 2]]
            occur = Occur.Must if "AND" in beside else Occur.Should if "OR" in beside else settings.occur
            if position and clauses[position - 1] == "NOT":
                occur = Occur.MustNot
            query = (
                self._text(clause, language, settings)
                if isinstance(clause, queries.Text)
                else self._group(clause, language, settings)
            )
            if query is not None:
                parts.append((occur, query))
        if parts and all(occur == Occur.MustNot for occur, _ in parts):
            parts.append((Occur.Must, Query.const_score_query(Query.all_query(), 0)))
        return Query.boolean_query(parts) if parts else None

    def _text(self, text: queries.Text, language: str, settings: Settings) -> Query | None:
        if text.is_phrase:
            return self._anywhere(text.words, settings) if WORD.search(text.words) else None
        words = [part for word in WORD.findall(text.words) for part in (twos(word) if is_unspaced(word) else [word])]
        content = [word for word in words if not is_stop_word(word, language)]
        parts = [(settings.occur, self._anywhere(word, settings)) for word in content]
        return Query.boolean_query(parts) if parts else None

    def _anywhere(self, words: str, settings: Settings) -> Query:
        """Fields add up. Within one, the best language counts, so that a bilingual record does not score twice."""
        fields = []
        for name, weight in settings.weights.items():
            codes = [_NAMES] if name == "authors" else settings.languages or sorted(self.languages) or [_NAMES]
            spellings = [self._sequence(name, _terms(words, code).split()) for code in codes]
            fields.append((Occur.Should, Query.boost_query(Query.disjunction_max_query(spellings), weight)))
        return Query.boolean_query(fields)

    def _sequence(self, name: str, terms: list[str]) -> Query:
        if len(terms) == 1:
            return Query.term_query(self.schema, name, terms[0])
        return Query.phrase_query(self.schema, name, [*terms])
