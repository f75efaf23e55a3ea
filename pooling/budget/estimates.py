"""What the scores would be if the whole pool were judged."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from pooling.budget.model import Features, Posterior, chance
from pooling.statistics.measures import ideal_dcg, ratio
from pooling.statistics.robustness import Standings

DRAWS = 400
WIDENING = 1.4  # In replays, the errors were this much larger than the model itself expected.
SURE = 0.95
NEGLIGIBLE = 0.01  # A difference in score that is not worth more judgments.


class Belief:
    """The grades that the unjudged pairs may have. It is given the `grades` so far, with NaN for the rest."""

    def __init__(self, features: Features, grades: np.ndarray, scale: Sequence[int]) -> None:
        self.features, self.grades, self.scale = features, grades, np.array([0, *sorted(scale)[1:]], float)
        self.open = np.isnan(grades)
        # One model for each step up the scale: among the pairs that came this far, which go further?
        self.steps = [
            Posterior(features, np.where(grades >= below, grades >= level, np.nan))
            for below, level in zip(self.scale, self.scale[1:], strict=False)
        ]

    def reaching(self) -> np.ndarray:
        """By pair and by grade above the lowest: the chance that the pair has at least that grade."""
        guessed = np.cumprod([step.chances() for step in self.steps], axis=0).T
        return np.where(self.open[:, None], guessed, self.grades[:, None] >= self.scale[1:])

    def completions(self, draws: int, seed: int) -> Iterator[np.ndarray]:
        """Whole sets of grades, each as likely as the next."""
        random, features, block = np.random.default_rng(seed), self.features, 50
        unjudged = [own[self.open[own]] for own in features.by_topic]
        values, places = [features.values[own] for own in unjudged], np.concatenate(unjudged)
        for _ in range(draws // block):
            luck = random.random((block, len(places)), np.float32)
            reached, level = np.ones_like(luck), np.zeros(luck.shape, np.int8)
            for step in self.steps:
                coefficients = step.draw(random, block).astype(np.float32)
                reached *= chance(np.hstack([own.T @ x.T for x, own in zip(values, coefficients, strict=True)]))
                level += luck < reached
            for own in level:
                grades = self.grades.copy()
                grades[places] = self.scale[own]
                yield grades


class Estimate:
    """Of each condition's final mean on one measure."""

    def __init__(self, belief: Belief, standings: Standings, seed: int = 0) -> None:
        self.belief, self.standings = belief, standings
        drawn = np.array([standings.means(grades) for grades in belief.completions(DRAWS, seed)])
        self.mean = drawn.mean(0)
        self.draws = self.mean + WIDENING * (drawn - self.mean)

    def bounds(self) -> np.ndarray:
        """No grades for the unjudged pairs can take a mean outside these. NaN for a measure where they are unknown."""
        belief, standings = self.belief, self.standings
        measure, rankings = standings.measure, standings.rankings
        worst, best = (np.where(belief.open, grade, belief.grades) for grade in belief.scale[[0, -1]])
        if measure.foreign or measure.kind not in ("P", "RR", "Success", "nDCG", "nDCG_JK"):
            return np.full((2, len(self.mean)), np.nan)
        low, high = measure(rankings, worst), measure(rankings, best)
        if measure.kind.startswith("nDCG"):  # The ideal list changes too, and in the other direction.
            least, most = (ideal_dcg(measure, rankings, grades) for grades in (worst, best))
            low, high = ratio(low * least, most), np.where(least > 0, ratio(high * most, least).clip(max=1), high > 0)
        return np.array([standings.averaged(low), standings.averaged(high)])

    def interval(self) -> np.ndarray:
        (least, most), (low, high) = self.bounds(), np.quantile(self.draws, [0.025, 0.975], axis=0)
        return np.array([np.fmax(low, least), np.fmin(high, most)])

    def table(self) -> pd.DataFrame:
        """`low` and `high` are the 95% interval; `least` and `most` are the hard bounds."""
        (least, most), (low, high) = self.bounds(), self.interval()
        columns = {"estimate": self.mean, "low": low, "high": high}
        table = pd.DataFrame(columns | {"least": least, "most": most}, pd.Index(self.standings.names, name="name"))
        return table.sort_values("estimate", ascending=False, kind="stable")

    def chances(self) -> pd.DataFrame:
        """For every two, the likelier leader first: the chance that `a` ends ahead, and whether that is `settled`."""
        rows, names = [], self.standings.names
        for a, b in combinations(np.argsort(-self.mean, kind="stable"), 2):
            gap = (self.draws[:, a] - self.draws[:, b]).round(10)
            ahead, level = (gap > 0).mean(), (np.abs(gap) < NEGLIGIBLE).mean()
            rows.append((names[a], names[b], gap.mean(), 100 * ahead, bool(max(ahead, level) >= SURE)))
        return pd.DataFrame(rows, columns=["a", "b", "difference", "percent_sure", "settled"])

    def is_settled(self) -> bool:
        """The model can be sure of what it has never seen, so most topics and all conditions must have grades."""
        standings, judged = self.standings, ~self.belief.open
        rankings = standings.rankings
        top = rankings.rank <= standings.measure.cutoff
        condition = standings.condition[rankings.run[top]]
        seen = np.bincount(condition, judged[rankings.pair[top]]) >= 0.1 * np.bincount(condition)
        topics = np.mean([judged[pairs].any() for pairs in self.belief.features.by_topic])
        return bool(topics >= 0.9 and seen.all() and self.chances()["settled"].all())
