"""Terms with their preferred translations, and the two ways of finding them: whole, and by their stems."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, Protocol

import numpy as np

from pooling.stop_words import is_stop_word
from pooling.words import WORD, fold, stem

# For one stem: the entries that hold it, and its weight in each one's tf-idf vector of length 1.
POSTING = np.dtype([("number", "<i4"), ("weight", "<f4")])


class Entry(NamedTuple):
    """A key. It may be a synonym; what it leads to is always a preferred term."""

    language: str
    term: str
    targets: str  # Languages and terms in turn, parted by tabs. A dict would triple a large lexicon's memory.
    preferred: bool = True

    def into(self, language: str) -> str:
        parts = self.targets.split("\t")
        return dict(zip(parts[::2], parts[1::2], strict=True)).get(language, "")


class Lexicon(Protocol):
    """Each method takes many at once, so that a lexicon in a database needs few statements."""

    name: str
    size: int

    @property
    def directions(self) -> Sequence[Sequence[str]]:
        """Sources and targets."""

    def find(self, keys: Collection[str]) -> Iterable[tuple[str, Entry]]:
        """Those of one key come in the order of the file."""

    def postings(self, stems: Collection[str]) -> dict[str, np.ndarray]: ...

    def numbered(self, numbers: Collection[int]) -> dict[int, Entry]: ...


def key_of(term: str) -> str:
    """Without case, accents and punctuation."""
    return " ".join(map(fold, WORD.findall(term)))


@lru_cache(maxsize=500_000)
def stem_of(word: str, language: str) -> str:
    """With its language before it. Empty for a stop word."""
    return "" if is_stop_word(word, language) else f"{language}:{fold(stem(word.lower(), language))}"


def stems_of(term: str, language: str) -> list[str]:
    return [own for word in WORD.findall(term) if (own := stem_of(word, language))]


def idf(holders: np.ndarray | int, size: int) -> np.ndarray:
    return np.asarray(np.log(1 + size / holders))


class MemoryLexicon:
    def __init__(self, entries: Iterable[Entry], name: str = "") -> None:
        keyed = sorted(
            ((key, own) for own in dict.fromkeys(entries) if (key := key_of(own.term))), key=lambda own: own[0]
        )
        self.keys, self.entries = [key for key, _ in keyed], [own for _, own in keyed]
        self.name, self.size = name, len(keyed)

    @cached_property
    def directions(self) -> list[tuple[str, str]]:
        found = {(own.language, code) for own in self.entries for code in own.targets.split("\t")[::2]}
        return sorted(found)

    def all_postings(self) -> Iterator[tuple[str, np.ndarray]]:
        """In the order of the stems."""
        codes: dict[str, int] = {}
        holdings = (
            (codes.setdefault(own, len(codes)), number)
            for number, entry in enumerate(self.entries)
            for own in dict.fromkeys(stems_of(entry.term, entry.language))
        )
        code, number = np.fromiter(holdings, np.dtype((np.int32, 2))).T
        holders = np.bincount(code)
        weight = idf(holders, self.size)[code]
        postings = np.empty(len(code), POSTING)
        postings["number"], postings["weight"] = number, weight / np.sqrt(np.bincount(number, weight**2))[number]
        postings, ends = postings[np.argsort(code, kind="stable")], holders.cumsum().tolist()
        return ((own, postings[ends[i - 1] if i else 0 : ends[i]]) for own, i in sorted(codes.items()))

    @cached_property
    def _postings(self) -> dict[str, np.ndarray]:
        return dict(self.all_postings())

    def find(self, keys: Collection[str]) -> Iterable[tuple[str, Entry]]:
        return (
            (key, own)
            for key in keys
            for own in self.entries[bisect_left(self.keys, key) : bisect_right(self.keys, key)]
        )

    def postings(self, stems: Collection[str]) -> dict[str, np.ndarray]:
        return {own: self._postings[own] for own in stems if own in self._postings}

    def numbered(self, numbers: Collection[int]) -> dict[int, Entry]:
        return {number: self.entries[number] for number in numbers}
