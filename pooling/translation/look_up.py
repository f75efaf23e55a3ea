"""The quad-lexicon method of the CLuBS project: the whole term, else its parts; what is not found is copied."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from pooling.stop_words import is_stop_word
from pooling.translation.interface import DROPPED, LOOKED_UP, Step, copy_of
from pooling.translation.lexicons import Entry, Lexicon
from pooling.words import WORD, fold

LONGEST_PART = 6  # Words.


class _Word(NamedTuple):
    text: str
    start: int
    end: int
    chunk: int  # Words with no space between them, as in Webster-Stratton, are one chunk.
    is_stop: bool


class LookUp:
    """The first of the `lexicons` wins. With an `order`, the query's language is taken as unknown: a key of any
    language matches, and the first language in that order wins before any lexicon does."""

    def __init__(self, lexicons: Sequence[Lexicon], order: Sequence[str] = ()) -> None:
        self.lexicons, self.order = lexicons, list(order)

    def __call__(self, terms: Sequence[str], source: str, target: str) -> list[list[Step]]:
        words = [_words(term, source) for term in terms]
        keys = {key for own in words for start in range(len(own)) for _, key in _parts(own, start)}
        found: dict[str, list[tuple[int, Entry]]] = {}
        for priority, lexicon in enumerate(self.lexicons):
            for key, entry in lexicon.find(keys):
                if (self.order or entry.language == source) and (entry.language == target or entry.into(target)):
                    found.setdefault(key, []).append((priority, entry))
        return [self._steps(term, own, found, target) for term, own in zip(terms, words, strict=True)]

    def _steps(
        self, term: str, words: list[_Word], found: dict[str, list[tuple[int, Entry]]], target: str
    ) -> list[Step]:
        pieces: list[Step | _Word] = []
        start = 0
        while start < len(words):
            end, key = next(((end, key) for end, key in _parts(words, start) if key in found), (start + 1, ""))
            text = term[words[start].start : words[end - 1].end]
            pieces.append(self._chosen(text, found[key], target) if key else words[start])
            start = end
        steps = []
        for chunk, group in groupby(pieces, lambda own: own.chunk if isinstance(own, _Word) else None):
            own = list(group)
            # A chunk in which nothing was found stays as it was typed: C++, 5-HT, well-being.
            in_chunk = [word for word in words if word.chunk == chunk]
            if chunk is not None and own == in_chunk:
                own = [in_chunk[0]._replace(text=term.split(" ")[chunk], is_stop=all(w.is_stop for w in in_chunk))]
            steps += [
                one if isinstance(one, Step) else Step(DROPPED, one.text) if one.is_stop else copy_of(one.text)
                for one in own
            ]
        # An operator must keep its operand, and a name may be all stop words.
        return steps if any(step.result for step in steps) else [copy_of(term)]

    def _chosen(self, text: str, candidates: list[tuple[int, Entry]], target: str) -> Step:
        def rank(candidate: tuple[int, Entry]) -> tuple[object, ...]:
            priority, entry = candidate
            language = self.order.index(entry.language) if entry.language in self.order else len(self.order)
            # The very spelling tells año from ano, and AIDS from aids.
            return (
                language,
                priority,
                entry.term.lower() != text.lower(),
                entry.term.isupper() != text.isupper(),
                not entry.preferred,
            )

        priority, entry = min(candidates, key=rank)
        return Step(LOOKED_UP, text, entry.into(target) or text, self.lexicons[priority].name)


def _words(term: str, language: str) -> list[_Word]:
    words, chunk, last = [], 0, 0
    for match in WORD.finditer(term):
        chunk += term.count(" ", last, match.start())
        words.append(_Word(match[0], *match.span(), chunk, is_stop_word(match[0], language)))
        last = match.end()
    return words


def _parts(words: list[_Word], start: int) -> Iterator[tuple[int, str]]:
    """The keys that begin at `start`, with their ends, the longest first. Stop words alone are never one."""
    ends = range(min(len(words), start + LONGEST_PART), start, -1)
    for end in [len(words), *ends] if start == 0 and len(words) > LONGEST_PART else ends:
        if not all(own.is_stop for own in words[start:end]):
            yield end, " ".join(fold(own.text) for own in words[start:end])
