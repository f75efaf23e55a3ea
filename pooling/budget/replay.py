"""Trying the selection on a finished campaign, whose grades are hidden and revealed only as they are asked for."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from pooling.budget.estimates import Belief, Estimate
from pooling.budget.model import Features
from pooling.budget.selection import by_worth, round_size
from pooling.statistics.robustness import Standings, kendall_tau


def rounds(
    standings: Standings, features: Features, final: np.ndarray, scale: Sequence[int], stops: Sequence[int], seed: int
) -> Iterator[Estimate]:
    """The estimate after each number of judgments in `stops`."""
    revealed = np.full(len(final), np.nan)
    estimate = Estimate(Belief(features, revealed, scale), standings, seed)
    for size in np.diff([0, *stops]):
        asked, revealed = by_worth(estimate, np.isnan(revealed), seed)[:size], revealed.copy()
        revealed[asked] = final[asked]
        yield (estimate := Estimate(Belief(features, revealed, scale), standings, seed))


def curve(
    standings: Standings, features: Features, final: np.ndarray, scale: Sequence[int], judged: int, seed: int = 0
) -> pd.DataFrame:
    """A row per round, one of them at `judged`: Kendall's tau with the final ranking, and how many intervals held.

    Beside it stand pairs in random order and by best rank: with the rest counted as 0, and with the rest estimated.
    """
    size, rankings, truth = len(final), standings.rankings, standings.means(final)
    step = round_size(size)
    # A last round of a few pairs is none that a campaign would have.
    stops = sorted({*range(step, judged - step // 4, step), *range(judged, size, step), size} - {0})
    shuffled = np.random.default_rng(seed).permutation(size)
    best_rank = np.full(size, np.inf)
    np.minimum.at(best_rank, rankings.pair, rankings.rank)
    orders = {"random": shuffled, "rank": shuffled[np.argsort(best_rank[shuffled], kind="stable")]}
    rows = []
    for stop, estimate in zip(stops, rounds(standings, features, final, scale, stops, seed), strict=True):
        low, high = estimate.interval()
        held = ((low - 1e-9 <= truth) & (truth <= high + 1e-9)).mean()
        row = {"judged": stop, "percent_of_pool": 100 * stop / size, "kendall_tau": kendall_tau(estimate.mean, truth)}
        row["percent_in_interval"] = 100 * held
        for name, order in orders.items():
            revealed = np.full(size, np.nan)
            revealed[order[:stop]] = final[order[:stop]]
            row[f"{name}_order"] = kendall_tau(standings.means(revealed), truth)
            row[f"{name}_estimated"] = kendall_tau(
                Estimate(Belief(features, revealed, scale), standings, seed).mean, truth
            )
        rows.append(row)
    return pd.DataFrame(rows)
