"""Effectiveness measures, by their ir_measures names.

The common ones are computed here, for all runs at once: handing the lists to trec_eval takes several times longer
than everything else together, and robustness scores each run under dozens of qrels. ir_measures computes the others.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from subprocess import SubprocessError
from typing import Any

import ir_measures
import numpy as np

from pooling.errors import InputError, quote
from pooling.statistics.rankings import Rankings

DEFAULTS = ("P@10", "nDCG@10", "AP")
COVERAGE = "Judged@10"
MEASURES_LIMIT = 100
CUTOFF_LIMIT = 1_000_000
# These take the same parameters as a standard measure, whose parser they borrow.
_VARIANTS = {"CappedRprec": "P", "CappedR": "P", "nDCG_JK": "nDCG"}
_TREC_NAMES = {"map": "AP", "recip_rank": "RR", "ndcg_cut": "nDCG", "map_cut": "AP", "recall": "R", "cvg": "Judged"}


@dataclass(frozen=True)
class Measure:
    name: str  # As it is shown.
    kind: str
    cutoff: float = np.inf
    rel: int = 1
    foreign: Any = None  # The ir_measures object, where that computes it.

    @property
    def is_estimable(self) -> bool:
        """Whether budgets and the estimates among the results take it."""
        return self.kind in ("P", "nDCG", "nDCG_JK") and not self.foreign

    def __call__(self, rankings: Rankings, grades: np.ndarray) -> np.ndarray:
        """Values by run and topic, NaN where the run was not asked. `grades` is NaN for an unjudged pair."""
        if not self.foreign:
            values = _OWN[self.kind](_View(self, rankings, grades))
        else:
            try:
                values = _by_library(self, rankings, grades)
            except (ValueError, RuntimeError, TypeError, ArithmeticError, OSError, SubprocessError) as error:
                cause = "It needs Perl, and grades up to 4." if isinstance(error, OSError | SubprocessError) else error
                raise InputError(f"ir_measures cannot compute {self.name}. {' '.join(str(cause).split())}") from None
        return np.where(rankings.present, values, np.nan)


def parse_measure(text: str) -> Measure:
    """`nDCG@10` or `P(rel=2)@5`; also in other case, and as trec_eval spells it: `ndcg_cut_10`, `P.5`, `map`."""
    spelling = re.sub(r"^([A-Za-z_]+?)[._](\d+)$", r"\1@\2", "".join(text[:200].split()))
    word = re.match(r"\w*", spelling)[0]  # type: ignore[index]
    names = {name.lower(): name for name in [*ir_measures.measures.registry, *_VARIANTS]} | _TREC_NAMES
    kind = word if word in ir_measures.measures.registry else names.get(word.lower())
    if kind is None:
        raise InputError(f"{quote(text)} is not a measure. Examples: P@10, nDCG@10, AP(rel=2), CappedR@10.")
    try:
        parsed = ir_measures.parse_measure(_VARIANTS.get(kind, kind) + spelling[len(word) :])
        parsed.validate_params()
    except (ValueError, AssertionError, TypeError):
        takes = ", ".join(ir_measures.measures.registry[_VARIANTS.get(kind, kind)].SUPPORTED_PARAMS) or "none"
        raise InputError(
            f"{quote(text)} lacks a parameter or has a wrong one; it takes {takes}. "
            "Write them as in P(rel=2)@10 or SetF(beta=2.0)."
        ) from None
    given = parsed.params
    cutoff, rel = given.get("cutoff", np.inf), given.get("rel", 1)
    if not 1 <= rel <= 9 or ("cutoff" in given and not 1 <= cutoff <= CUTOFF_LIMIT):
        raise InputError(f"In {quote(text)}, a cut-off must be from 1 to {CUTOFF_LIMIT:,}, and rel from 1 to 9.")
    plain = given.keys() <= {"cutoff", "rel"}
    if kind in _VARIANTS:
        if not plain:
            raise InputError(f"{kind} takes no further parameter.")
        return Measure(kind + str(parsed).removeprefix(_VARIANTS[kind]), kind, cutoff, rel)
    kind = str(parsed.NAME)
    return Measure(str(parsed), kind, cutoff, rel, None if plain and kind in _OWN else parsed)


def parse_measures(texts: Iterable[str] | str) -> list[Measure]:
    """Each once. One text may hold several, parted by spaces or commas."""
    joined = texts if isinstance(texts, str) else " ".join(texts)
    parts = re.findall(r"(?:\([^()]*\)|[^\s,;])+", re.sub(r"\s*@\s*", "@", joined))
    if len(parts) > MEASURES_LIMIT:
        raise InputError(f"Ask for at most {MEASURES_LIMIT} measures at a time.")
    return list({measure.name: measure for measure in map(parse_measure, parts or DEFAULTS)}.values())


def depth_needed(measures: Sequence[Measure]) -> int | None:
    """The rank below which no list matters, if there is one."""
    deepest = max(np.inf if measure.foreign else measure.cutoff for measure in measures)
    return None if deepest == np.inf else int(deepest)


def ratio(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    return np.asarray(np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0))


def discount(kind: str, rank: np.ndarray) -> np.ndarray:
    return np.asarray(1 / (np.log2(rank + 1) if kind == "nDCG" else np.maximum(1, np.log2(rank))))


class _View:
    """The placements that count for one measure: within its cut-off, and with a grade that earns something."""

    def __init__(self, measure: Measure, rankings: Rankings, grades: np.ndarray) -> None:
        self.measure, self.rankings, self.grades, self.k = measure, rankings, grades, measure.cutoff
        self.least = 0 if measure.kind == "Judged" else measure.rel
        within = rankings.down_to(self.k)
        kept = within[grades[rankings.pair[within]] >= self.least]
        self.cell, self.rank, self.pair = rankings.cell[kept], rankings.rank[kept], rankings.pair[kept]

    @property
    def relevant(self) -> np.ndarray:
        """By topic."""
        return np.bincount(self.rankings.topic_of_pair, self.grades >= self.least, len(self.rankings.topics))

    def total(self, values: np.ndarray | None = None) -> np.ndarray:
        """By run and topic: the sum of the placements' values, or their number."""
        return np.bincount(self.cell, values, self.rankings.length.size).astype(float).reshape(self.rankings.shape)

    @property
    def so_far(self) -> np.ndarray:
        """For each placement: how many count down to its rank."""
        return np.asarray(np.arange(1, len(self.cell) + 1) - np.searchsorted(self.cell, self.cell))

    def precision_at(self, depths: np.ndarray) -> np.ndarray:
        """With a depth for each topic."""
        return ratio(self.total(self.rank <= depths[self.rankings.topic_of_pair[self.pair]]), depths)

    def ndcg(self) -> np.ndarray:
        ideal = ideal_dcg(self.measure, self.rankings, np.fmax(self.grades, 0))
        return ratio(self.total(self.grades[self.pair] * discount(self.measure.kind, self.rank)), ideal)


def ideal_dcg(measure: Measure, rankings: Rankings, gains: np.ndarray) -> np.ndarray:
    """By topic. Each step up in gain is earned at as many of the first ranks as there are pairs that reach it."""
    levels, ideal = np.flatnonzero(np.bincount(gains.astype(int), minlength=1)[1:]) + 1, np.zeros(len(rankings.topics))
    for level, step in zip(levels, np.diff(levels, prepend=0), strict=True):
        ranks = np.bincount(rankings.topic_of_pair, gains >= level, len(ideal)).clip(max=measure.cutoff).astype(int)
        ideal += step * np.append(0, discount(measure.kind, np.arange(1, ranks.max() + 1)).cumsum())[ranks]
    return ideal


_OWN: dict[str, Callable[[_View], np.ndarray]] = {
    "P": lambda v: v.total() / v.k,
    "R": lambda v: ratio(v.total(), v.relevant),
    "AP": lambda v: ratio(v.total(v.so_far / v.rank), v.relevant),
    "RR": lambda v: v.total((v.so_far == 1) / v.rank),
    "Rprec": lambda v: v.precision_at(v.relevant),
    "Success": lambda v: np.minimum(v.total(), 1),
    "Judged": lambda v: ratio(v.total(), np.minimum(v.rankings.length, v.k)),
    "nDCG": _View.ndcg,
    "nDCG_JK": _View.ndcg,
    "CappedRprec": lambda v: v.precision_at(np.minimum(v.relevant, v.k)),
    "CappedR": lambda v: ratio(v.total(), np.minimum(v.relevant, v.k)),
}


def _by_library(measure: Measure, rankings: Rankings, grades: np.ndarray) -> np.ndarray:
    """With numbers for ids and falling scores, so that neither a spelling nor a tie can matter."""
    qrels: dict[str, dict[str, int]] = {}
    for pair in np.flatnonzero(~np.isnan(grades)).tolist():
        qrels.setdefault(str(rankings.topic_of_pair[pair]), {})[str(pair)] = int(grades[pair])
    # These two describe the qrels, so they hold for an empty list too; but trec_eval answers only if it gets one.
    all_lengths = rankings.length.clip(int(measure.kind in ("NumRel", "NumQ")))
    unjudged = [f"u{rank}" for rank in range(all_lengths.max(initial=0))]
    scores = [float(len(unjudged) - rank) for rank in range(len(unjudged))]
    bounds = np.searchsorted(rankings.cell, np.arange(rankings.length.size + 1))
    values = np.zeros(rankings.shape)
    evaluator = ir_measures.evaluator([measure.foreign], qrels)
    for run, lengths in enumerate(all_lengths):
        lists = {}
        for topic in np.flatnonzero(lengths).tolist():
            ids, cell = unjudged[: lengths[topic]], run * len(lengths) + topic
            own = slice(bounds[cell], bounds[cell + 1])
            for rank, pair in zip(rankings.rank[own].tolist(), rankings.pair[own].tolist(), strict=True):
                ids[rank - 1] = str(pair)
            lists[str(topic)] = dict(zip(ids, scores, strict=False))
        for metric in evaluator.iter_calc(lists):
            values[run, int(metric.query_id)] = metric.value
    return np.nan_to_num(values)
