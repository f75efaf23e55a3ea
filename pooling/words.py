"""Words as marks and the embedded index both see them: split, without accents, stemmed."""

import re
import threading
import unicodedata
from collections.abc import Callable
from functools import cache
from typing import cast

import Stemmer

_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f"
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out the vowel signs of Indic scripts, and the joiner inside Persian words.
WORD = re.compile(rf"([{_UNSPACED}]+|(?:[^\W_{_UNSPACED}]+|[{_ACCENTS}\u0900-\u0963\u0971-\u0dff\u200c])++)")
is_unspaced = re.compile(f"[{_UNSPACED}]").match
_ACCENT = re.compile(f"[{_ACCENTS}]")
_stemming = threading.Lock()  # A stemmer has state, and the server has threads.


def fold(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENT.sub("", unicodedata.normalize("NFKD", word.casefold())).replace("œ", "oe").replace(" ", "")


def stem(word: str, language: str) -> str:
    """Of a word in lower case. It stays whole in a language that Snowball lacks."""
    with _stemming:
        return _stemmer(language)(word)


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    try:
        return cast(Callable[[str], str], Stemmer.Stemmer(language, 0).stemWord)
    except KeyError:
        return str


def twos(text: str) -> list[str]:
    """Without spaces there are no words to go by, so every two neighbouring characters count as one."""
    return [text[i : i + 2] for i in range(max(1, len(text) - 1))]
