"""Which pairs to judge next."""

import numpy as np

from pooling.budget.estimates import Estimate
from pooling.statistics.measures import discount

ROUND_SHARE = 0.07  # Of the pool. Smaller rounds adapt better, but make assessors change topic more often.
SMALLEST_ROUND = 20
BY_LOT_EVERY = 5  # Else the model would never see a pair that all runs agree on, and would misjudge the scores' level.
FLOOR = 0.01  # Even a difference that looks settled gets a little attention.


def round_size(pool: int) -> int:
    return max(SMALLEST_ROUND, round(ROUND_SHARE * pool))


def by_worth(estimate: Estimate, available: np.ndarray, seed: int = 0) -> np.ndarray:
    """The numbers of the `available` pairs, first those whose grade would best separate close conditions."""
    belief, standings = estimate.belief, estimate.standings
    measure, rankings = standings.measure, standings.rankings
    reaching, graded = belief.reaching(), measure.kind.startswith("nDCG")
    gains = belief.scale if graded else (belief.scale >= measure.rel).astype(float)
    expected = reaching @ np.diff(gains)
    variance = (reaching @ np.diff(gains**2) - expected**2).clip(0)

    # What one unit of a pair's gain adds to each condition's mean. Dividing by nDCG's ideal, which is itself a guess,
    # would spend the budget on topics where hardly anything is relevant; in replays that did worse than chance.
    top = rankings.rank <= measure.cutoff
    pair, rank = rankings.pair[top], rankings.rank[top]
    weight = standings.weights.ravel()[rankings.cell[top]]
    if measure.kind != "P":
        weight = weight * discount("nDCG", rank)
    effect = np.zeros((len(variance), len(standings.names)))
    np.add.at(effect, (pair, standings.condition[rankings.run[top]]), weight)

    # How much each difference needs narrowing: most where it is near 0, measured in its own uncertainty.
    covariance = np.atleast_2d(np.cov(estimate.draws.T))
    uncertainty = (np.add.outer(*[np.diag(covariance)] * 2) - 2 * covariance).clip(1e-12)
    need = np.exp(-(np.subtract.outer(estimate.mean, estimate.mean) ** 2) / uncertainty / 2) + FLOOR
    # The variance that the pair puts into the differences, each weighted by its need.
    worth = variance * ((effect @ (np.diag(need.sum(1)) - need)) * effect).sum(1)

    drawn = np.random.default_rng([seed, int(available.sum())]).permutation(np.flatnonzero(available))
    drawn = drawn[np.argsort(~effect[drawn].any(1), kind="stable")]  # Those below the cut-off come last.
    places = np.empty(len(drawn))
    places[np.argsort(-worth[drawn], kind="stable")] = np.arange(len(drawn))
    by_lot = np.arange(1, len(drawn) + 1) * (BY_LOT_EVERY - 1) - 0.5
    return np.asarray(drawn[np.argsort(np.minimum(places, by_lot), kind="stable")])
