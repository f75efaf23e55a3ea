"""Finding a query's words in a record: by stem, blind to accents, and inside compounds."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from html import escape
from typing import cast

import Stemmer

from pooling.reading.stop_words import stop_words

_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f"
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out the vowel signs of Indic scripts, and the joiner inside Persian words.
_WORD = re.compile(rf"([{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]|[{_ACCENTS}\u0900-\u0963\u0971-\u0dff\u200c])+)")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_ACCENT = re.compile(f"[{_ACCENTS}]")
_OPERATORS = {"AND", "OR", "NOT", "and", "or", "not"}
_COMPOUNDING = {"de", "nl", "sv", "da", "no", "nb", "fi"}
_REMEMBERED_WORDS = 3000


_stemming = threading.Lock()  # A stemmer has state, and the server has threads.


def _fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold())).replace("œ", "oe")


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        return cast(Callable[[str], str], Stemmer.Stemmer(language, 0).stemWord)
    except KeyError:
        return str


def _forms_of(word: str, language: str) -> frozenset[str]:
    stem, lower, folded = _stemmer(language), word.lower(), _fold(word)
    with _stemming:
        if folded == lower:
            return frozenset((folded, stem(folded)))
        # Stemmers rely on accents, which people leave off; so fold both before and after.
        return frozenset((folded, _fold(stem(lower)), stem(folded)))


class QueryWords:
    def __init__(self, query: str, language: str) -> None:
        self._language = language
        self._stop = stop_words(language)
        self._marked: dict[str, str] = {}

        words = [word for word in _WORD.findall(query) if word not in _OPERATORS]
        # US, IT and WHO are not the stop words that they spell.
        self._acronyms = {word for word in words if len(word) > 1 and word.isupper() and not query.isupper()}
        # Without spaces there are no words to go by, so every two neighbouring characters count as one.
        twos = [word[i : i + 2] for word in words if _IS_UNSPACED(word) for i in range(max(1, len(word) - 1))]
        self._unspaced = set(twos) - self._stop
        content = [word for word in words if word.lower() not in self._stop and not _IS_UNSPACED(word)]
        self._forms = {form for word in content for form in _forms_of(word, language)}
        self._whole = [_fold(word) for word in content]

    def matches(self, word: str) -> bool:
        if word in self._acronyms:
            return True
        if word.lower() in self._stop or len(word) > 100:
            return False
        forms = _forms_of(word, self._language)
        if forms & self._forms:
            return True
        return self._language in _COMPOUNDING and self._in_compound(word, forms)

    def _in_compound(self, word: str, forms: frozenset[str]) -> bool:
        folded = _fold(word)
        # German nouns are capitalised: "Sucht" is in "Spielsucht", but not in "untersucht".
        noun = word[0].isupper() or self._language != "de"
        if any(len(form) >= 4 and (form in folded if noun else folded.startswith(form)) for form in self._forms):
            return True
        # Two compounds that start alike, such as "Gedächtnistherapie" and "Gedächtnisstörung".
        if noun and len(folded) > 11 and any(whole[:9] == folded[:9] for whole in self._whole):
            return True
        # The other way round: the query says "Gedächtnistherapie", the record "Therapie".
        return noun and any(
            len(form) >= 5 and len(whole) - len(form) >= 4 and (whole.startswith(form) or whole.endswith(form))
            for form in forms
            for whole in self._whole
        )

    def html(self, text: str) -> str:
        """The text, escaped, with the query's words in <mark>."""
        parts = _WORD.split(text)
        parts[::2] = [gap if gap == " " else escape(gap) for gap in parts[::2]]
        parts[1::2] = [self._marked.get(word) or self._mark(word) for word in parts[1::2]]
        return "".join(parts)

    def _mark(self, word: str) -> str:
        if _IS_UNSPACED(word):
            hit = {
                j
                for i in range(len(word))
                for n in (1, 2)
                if word[i : i + n] in self._unspaced
                for j in range(i, i + n)
            }
            return "".join(f"<mark>{c}</mark>" if i in hit else c for i, c in enumerate(word)).replace(
                "</mark><mark>", ""
            )
        if len(self._marked) >= _REMEMBERED_WORDS:
            self._marked.clear()
        marked = self._marked[word] = f"<mark>{word}</mark>" if self.matches(word) else word
        return marked


query_words = lru_cache(maxsize=64)(QueryWords)
