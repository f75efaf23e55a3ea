"""How far assessors agree. An undefined value is NaN.

Every statistic is a function of a matrix that is a sum over topics. So resampling topics is one matrix
product, and each statistic takes a whole stack of matrices at once.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Matrices = NDArray[np.float64]
Statistic = Callable[[Matrices], Matrices]

COLUMNS = ["a", "b", "scale", "statistic", "value", "low", "high", "n"]
RESAMPLES = 1000
_BANDS = [(0.2, "slight"), (0.4, "fair"), (0.6, "moderate"), (0.8, "substantial")]


def band(value: float) -> str:
    """The wording of Landis and Koch (1977)."""
    if np.isnan(value):
        return "undefined"
    rounded = round(value, 2)
    return "poor" if rounded < 0 else next((word for top, word in _BANDS if rounded <= top), "almost perfect")


def _ratio(top: Matrices, bottom: Matrices) -> Matrices:
    quotient: Matrices = np.divide(top, bottom, out=np.full(np.shape(top), np.nan), where=bottom > 0)
    return quotient


def _beyond_chance(seen: Matrices, rows: Matrices, columns: Matrices, distance: Matrices) -> Matrices:
    """One minus the disagreement seen over the disagreement that the margins would give by chance."""
    chance = rows[..., :, None] * columns[..., None, :]
    total = seen.sum((-2, -1))
    return 1 - _ratio(total * (seen * distance).sum((-2, -1)), (chance * distance).sum((-2, -1)))


def _steps(matrices: Matrices, power: int) -> Matrices:
    """The distance between levels: 0 or 1 for power 0, else by their positions on the scale."""
    positions = np.arange(matrices.shape[-1], dtype=float)
    gap = np.abs(positions[:, None] - positions)
    return np.where(gap > 0, gap**power, 0.0)


def percent(confusion: Matrices) -> Matrices:
    return 100 * _ratio(np.trace(confusion, axis1=-2, axis2=-1), confusion.sum((-2, -1)))


def cohen_kappa(confusion: Matrices, power: int = 0) -> Matrices:
    return _beyond_chance(confusion, confusion.sum(-1), confusion.sum(-2), _steps(confusion, power))


def scott_pi(confusion: Matrices) -> Matrices:
    """On a coincidence matrix this is Fleiss' kappa."""
    pooled = (confusion.sum(-1) + confusion.sum(-2)) / 2
    return _beyond_chance(confusion, pooled, pooled, _steps(confusion, 0))


def alpha(coincidence: Matrices, ordinal: bool = False) -> Matrices:
    """Krippendorff's alpha."""
    used = coincidence.sum(-1)
    midpoints = used.cumsum(-1) - used / 2
    distance = (midpoints[..., :, None] - midpoints[..., None, :]) ** 2 if ordinal else _steps(coincidence, 0)
    total = used.sum(-1)
    return 1 - (1 - _beyond_chance(coincidence, used, used, distance)) * _ratio(total - 1, total)


FOR_TWO: dict[str, Statistic] = {
    "cohen_kappa": cohen_kappa,
    "scott_pi": scott_pi,
    "kappa_linear": lambda confusion: cohen_kappa(confusion, 1),
    "kappa_quadratic": lambda confusion: cohen_kappa(confusion, 2),
    "percent": percent,
}
FOR_ALL: dict[str, Statistic] = {
    "fleiss_kappa": scott_pi,
    "alpha_nominal": alpha,
    "alpha_ordinal": lambda coincidence: alpha(coincidence, ordinal=True),
}


class Comparison:
    """Grades (columns `topic`, `record`, `assessor`, `grade`) laid out as pairs by assessors."""

    def __init__(self, grades: pd.DataFrame, scale: Sequence[int], threshold: int = 1) -> None:
        self.scale = sorted(scale)
        relevant = np.array(self.scale) >= threshold
        self._to_binary = np.column_stack([~relevant, relevant]).astype(float)
        shared = grades[grades.duplicated(["topic", "record"], keep=False)]
        table = shared.pivot(index=["topic", "record"], columns="assessor", values="grade")
        self.assessors: list[str] = list(table.columns)
        self._topic, self.topics = pd.factorize(table.index.get_level_values("topic"))
        self._topics = len(self.topics)
        given = table.to_numpy(dtype=float)
        self._level = np.where(np.isnan(given), -1, np.searchsorted(self.scale, given))

    def confusions(self, involving: Collection[str] = ()) -> Iterator[tuple[str, str, Matrices]]:
        """Per two assessors with a pair in common: by topic, a's level (rows) against b's (columns).

        `involving` limits it to the comparisons of some assessors with each other one.
        """
        levels = len(self.scale)
        for (i, a), (j, b) in combinations(enumerate(self.assessors), 2):
            both = (self._level[:, i] >= 0) & (self._level[:, j] >= 0)
            if both.any() and (not involving or a in involving or b in involving):
                cell = (self._topic[both] * levels + self._level[both, i]) * levels + self._level[both, j]
                counts = np.bincount(cell, minlength=self._topics * levels**2)
                yield a, b, counts.reshape(-1, levels, levels).astype(float)

    def against_the_rest(self) -> Iterator[tuple[str, Matrices]]:
        """Per assessor and topic, their level (rows) against that of each other one who graded the pair."""
        totals: dict[str, Matrices] = {}
        for a, b, by_topic in self.confusions():
            totals[a] = totals.get(a, 0) + by_topic
            totals[b] = totals.get(b, 0) + by_topic.transpose(0, 2, 1)
        return ((name, totals[name]) for name in self.assessors if name in totals)

    def coincidences(self) -> Matrices:
        """By topic, how often two grades of one pair coincide; each grade given has the weight 1."""
        levels = len(self.scale)
        votes = (self._level[:, :, None] == np.arange(levels)).sum(1)
        together = votes[:, :, None] * (votes[:, None, :] - np.eye(levels))
        by_topic = np.zeros((self._topics, levels, levels))
        np.add.at(by_topic, self._topic, together / (votes.sum(1) - 1)[:, None, None])
        return by_topic

    def binary(self, matrices: Matrices) -> Matrices:
        return np.asarray(self._to_binary.T @ matrices @ self._to_binary)

    def table(self, involving: Collection[str] = (), seed: int = 0) -> pd.DataFrame:
        """Every statistic for every two assessors and for all, with 95% intervals from resampling topics."""
        rows = [
            (a, b, *figures, int(by_topic.sum()))
            for a, b, by_topic in self.confusions(involving)
            for figures in self._figures(by_topic, FOR_TWO, seed)
        ]
        return pd.DataFrame(rows if involving else rows + self._together(seed), columns=COLUMNS)

    def all_table(self, seed: int = 0) -> pd.DataFrame:
        return pd.DataFrame(self._together(seed), columns=COLUMNS)

    def _together(self, seed: int) -> list[Any]:
        figures = self._figures(self.coincidences(), FOR_ALL, seed) if len(self._level) else ()
        return [("all", "all", *own, len(self._level)) for own in figures]

    def topic_table(self) -> pd.DataFrame:
        """All assessors together, for each topic."""
        matrices = self.coincidences()
        columns = {"topic": self.topics, "pairs": np.bincount(self._topic), "percent_same": percent(matrices)}
        columns |= {"binary_fleiss_kappa": scott_pi(self.binary(matrices))}
        return pd.DataFrame(columns | {name: statistic(matrices) for name, statistic in FOR_ALL.items()})

    def rest_table(self, seed: int = 0) -> pd.DataFrame:
        """As `table`, for each assessor against all the others; `n` counts the grades compared."""
        rows = [
            (name, "all", *figures, int(by_topic.sum()))
            for name, by_topic in self.against_the_rest()
            for figures in self._figures(by_topic, FOR_TWO, seed)
        ]
        return pd.DataFrame(rows, columns=COLUMNS)

    def _figures(self, by_topic: Matrices, statistics: dict[str, Statistic], seed: int) -> Iterator[Any]:
        by_topic = by_topic[by_topic.any((1, 2))]
        topics = len(by_topic)
        # One topic resampled is always itself, which would give an interval of no width.
        resamples = RESAMPLES if topics > 1 else 0
        draws = np.random.default_rng(seed).multinomial(topics, np.full(topics, 1 / topics), resamples)
        stack = np.tensordot(np.vstack([np.ones(topics), draws]), by_topic, axes=1)
        for scale, matrices in (("graded", stack), ("binary", self.binary(stack))):
            for name, statistic in statistics.items():
                values = statistic(matrices)
                defined = values[1:][~np.isnan(values[1:])]
                low, high = np.quantile(defined, [0.025, 0.975]) if len(defined) else (np.nan, np.nan)
                yield scale, name, float(values[0]), float(low), float(high)


def agreement(grades: pd.DataFrame, scale: Sequence[int] = (0, 1, 2), threshold: int = 1) -> pd.DataFrame:
    return Comparison(grades, scale, threshold).table()
