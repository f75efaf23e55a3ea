"""Translation by categorization (Gobeill, Müller and Ruch, CLEF 2006): a query becomes its N likeliest concepts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pooling.translation.interface import DROPPED, LOOKED_UP, Step, copy_of
from pooling.translation.lexicons import Entry, Lexicon, idf, stem_of, stems_of
from pooling.words import WORD

CANDIDATES = 40  # Per lexicon and term: the nearest by cosine, on which the pattern is then tried.
GAP = 2
# Added to the cosine, which is at most 1: a term that is there whole beats any that is not.
WHOLE, ONE_MISSING = 1.0, 0.25


class _Candidate(NamedTuple):
    score: float
    entry: Entry
    stems: list[str]
    lexicon: str


def pattern_score(term: Sequence[str], query: Sequence[str]) -> float:
    """For the term's stems in their order, with up to two words between; or with one of them missing."""

    def stands(stems: Sequence[str]) -> bool:
        places = [i for i, own in enumerate(query) if own == stems[0]]
        for wanted in stems[1:]:
            places = [
                i for i, own in enumerate(query) if own == wanted and any(0 < i - last <= GAP + 1 for last in places)
            ]
        return bool(places)

    absent = sum(own not in query for own in term)
    if not absent and stands(term):
        return WHOLE
    lacking_one = len(term) > 1 and absent < 2 and any(stands([*term[:i], *term[i + 1 :]]) for i in range(len(term)))
    return ONE_MISSING if lacking_one else 0


class Categorization:
    def __init__(self, lexicons: Sequence[Lexicon], concepts: int = 3) -> None:
        self.lexicons, self.concepts = lexicons, concepts
        self._ranked: dict[tuple[str, str], list[_Candidate]] = {}

    def __call__(self, terms: Sequence[str], source: str, target: str) -> list[list[Step]]:
        self._rank([term for term in dict.fromkeys(terms) if (term, source) not in self._ranked], source)
        return [self._steps(term, source, target) for term in terms]

    def _rank(self, terms: list[str], source: str) -> None:
        queries = {term: [stem_of(word, source) for word in WORD.findall(term)] for term in terms}
        found: dict[str, list[_Candidate]] = {term: [] for term in terms}
        for lexicon in self.lexicons:
            postings = lexicon.postings({own for stems in queries.values() for own in stems if own})
            nearest = {term: self._nearest(stems, postings, lexicon.size) for term, stems in queries.items()}
            entries = lexicon.numbered({number for own in nearest.values() for number in own})
            for term, cosines in nearest.items():
                for number, cosine in cosines.items():
                    stems = stems_of(entries[number].term, source)
                    score = round(cosine + pattern_score(stems, queries[term]), 5)
                    found[term].append(_Candidate(score, entries[number], stems, lexicon.name))
        # The sort is stable, so the earlier lexicon wins a tie.
        self._ranked |= {(term, source): sorted(own, key=lambda one: -one.score) for term, own in found.items()}

    def _nearest(self, stems: list[str], postings: dict[str, np.ndarray], size: int) -> dict[int, float]:
        if not (lists := [postings[own] for own in dict.fromkeys(stems) if own in postings]):
            return {}
        weights = idf(np.array([len(own) for own in lists]), size)
        weights /= np.linalg.norm(weights)
        numbers, places = np.unique(np.concatenate([own["number"] for own in lists]), return_inverse=True)
        cosines = np.bincount(
            places, np.concatenate([own["weight"] * weight for own, weight in zip(lists, weights, strict=True)])
        )
        best = np.argsort(-cosines, kind="stable")[: CANDIDATES + 4 * self.concepts]
        return dict(zip(numbers[best].tolist(), cosines[best].tolist(), strict=True))

    def _steps(self, term: str, source: str, target: str) -> list[Step]:
        words = [(word, stem_of(word, source)) for word in WORD.findall(term)]
        steps: dict[str, Step] = {}  # A concept's synonyms lead to one translation.
        used: set[str] = set()
        for _, entry, stems, lexicon in self._ranked[term, source]:
            if len(steps) < self.concepts and (result := entry.into(target)) and result not in steps:
                steps[result] = Step(LOOKED_UP, " ".join(word for word, own in words if own in stems), result, lexicon)
                used.update(stems)
        dropped = [Step(DROPPED, word) for word, own in words if own not in used]
        return [*steps.values(), *dropped] if steps else [copy_of(term)]
