"""Whether a difference between two conditions is more than the luck of the topics."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

from pooling.errors import InputError, quote, some
from pooling.statistics.effectiveness import intervals
from pooling.statistics.measures import COVERAGE, ratio

LEVEL = 0.05
TESTS = ("t", "wilcoxon", "randomisation")
PERMUTATIONS = 10_000
EXACT_UP_TO = 13  # Topics, whose 8,192 patterns of signs are all tried.
COLUMNS = ["measure", "a", "b", "languages", "topics", "mean_a", "mean_b", "difference", "low", "high"]
COLUMNS += ["wins", "ties", "losses", *(f"p_{test}{end}" for test in TESTS for end in ("", "_holm")), "verdict"]


class Paired:
    """One measure's values, laid out so that any two conditions meet on the topics and languages that they share.

    Two runs meet on their topics whatever their languages, since that is what comparing them asks.
    """

    def __init__(self, scores: pd.DataFrame, measure: str, by: str = "condition") -> None:
        own = scores[scores["measure"] == measure]
        own = own.assign(language="") if by == "run" else own
        cells = own.groupby([by, "topic", "language"], sort=False)["value"].mean()
        self.names, self.topics, self.languages = (list(own[column].unique()) for column in (by, "topic", "language"))
        everything = pd.MultiIndex.from_product([self.names, self.topics, self.languages])
        self.values = cells.reindex(everything).to_numpy(float).reshape(everything.levshape)
        self.by = by

    def number(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"No {self.by} is called {quote(name)}. There is {some(self.names, 10)}.")
        return self.names.index(name)

    def shared(self, a: int, b: int) -> tuple[np.ndarray, np.ndarray, list[str]]:
        """Both sides' values per topic, NaN where they share nothing; and the languages that they share."""
        both = ~np.isnan(self.values[a] + self.values[b])
        sizes = both.sum(1)
        left, right = (np.where(sizes > 0, ratio(self.values[i].sum(1, where=both), sizes), np.nan) for i in (a, b))
        return left, right, [code for code, used in zip(self.languages, both.any(0), strict=True) if used and code]


def differences(scores: pd.DataFrame, a: str, b: str, measure: str, by: str = "condition") -> pd.DataFrame:
    """Per shared topic, from a's largest gain to its largest loss."""
    paired = Paired(scores, measure, by)
    left, right, _ = paired.shared(paired.number(a), paired.number(b))
    table = pd.DataFrame({"topic": paired.topics, "a": left, "b": right, "difference": (left - right).round(12)})
    return table.dropna().sort_values("difference", ascending=False, kind="stable", ignore_index=True)


def significance(scores: pd.DataFrame, by: str = "condition", baseline: str = "", seed: int = 0) -> pd.DataFrame:
    """Two-sided paired tests of every two conditions, or of each against `baseline`. `scores` is from `evaluate`.

    Holm's correction is over the comparisons of one measure. Without a baseline, `a` is the higher of the two.
    """
    measures = [name for name in scores["measure"].unique() if name != COVERAGE] or [COVERAGE]
    tables = [_tested(Paired(scores, name, by), baseline, seed).assign(measure=name) for name in measures]
    return pd.concat(tables, ignore_index=True).reindex(columns=COLUMNS)


def _tested(paired: Paired, baseline: str, seed: int) -> pd.DataFrame:
    everyone = range(len(paired.names))
    base = paired.number(baseline) if baseline else None
    rows, gaps = [], []
    for a, b in combinations(everyone, 2) if base is None else [(a, base) for a in everyone if a != base]:
        left, right, languages = paired.shared(a, b)
        if topics := int((~np.isnan(left)).sum()):
            if base is None and np.nansum(left) < np.nansum(right):
                a, b, left, right = b, a, right, left
            means = np.nansum(left) / topics, np.nansum(right) / topics
            rows.append((paired.names[a], paired.names[b], ",".join(languages), topics, *means))
            gaps.append(left - right)
    table = pd.DataFrame(rows, columns=COLUMNS[1:7])
    if table.empty:
        return table
    gap = np.round(gaps, 12)  # Else 0.3 - 0.1 and 0.4 - 0.2 would not tie.
    table["difference"] = np.nanmean(gap, axis=1).round(12)
    table[["low", "high"]] = intervals(gap, seed)
    table[["wins", "ties", "losses"]] = np.column_stack([(gap > 0).sum(1), (gap == 0).sum(1), (gap < 0).sum(1)])
    # Enough that the smallest p can still pass Holm's correction.
    permutations = max(PERMUTATIONS, int(2 * len(gap) / LEVEL))
    for name, p in zip(TESTS, (_t(gap), _wilcoxon(gap), _flipping(gap, permutations, seed)), strict=True):
        table[f"p_{name}"] = np.where(table["topics"] > 1, p, np.nan)
        table[f"p_{name}_holm"] = holm(table[f"p_{name}"].to_numpy())
    passed = (table[[f"p_{name}_holm" for name in TESTS]] < LEVEL).sum(axis=1)
    better = np.where(table["difference"] > 0, "a is better", "b is better")
    table["verdict"] = np.select([passed == len(TESTS), passed > 0], [better, "tests disagree"], "not shown")
    return table.sort_values("difference", ascending=False, kind="stable")


def holm(p: np.ndarray) -> np.ndarray:
    """NaN stays NaN, and is no member of the family."""
    order = np.argsort(p)[: (~np.isnan(p)).sum()]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted


def _t(gap: np.ndarray) -> np.ndarray:
    """Undefined where the same difference stands on every topic; but no difference at all is no evidence of one."""
    topics, mean = (~np.isnan(gap)).sum(1), np.nanmean(gap, axis=1)
    error = np.sqrt(ratio(np.nanvar(gap, axis=1), topics - 1))
    p = 2 * stats.t.sf(np.abs(ratio(mean, error)), np.maximum(topics - 1, 1))
    return np.where((error < 1e-12) & (mean != 0), np.nan, p)


def _wilcoxon(gap: np.ndarray) -> np.ndarray:
    p = np.ones(len(gap))
    for row, own in enumerate(gap):
        own = own[np.abs(own) > 0]
        if len(own) > EXACT_UP_TO:
            p[row] = stats.wilcoxon(own).pvalue
        elif len(own):  # The same test; SciPy takes up to a second over these few when they tie.
            p[row] = _flipping((np.sign(own) * stats.rankdata(np.abs(own)))[None], 0, 0)[0]
    return p


def _flipping(gap: np.ndarray, permutations: int, seed: int) -> np.ndarray:
    """How often a sum this far from 0 arises if each topic's sign is chance."""
    gap = np.nan_to_num(gap)
    gap = gap[:, gap.any(0)]
    topics, seen = gap.shape[1], np.abs(gap.sum(1)) - 1e-9
    if topics <= EXACT_UP_TO:
        signs = 1 - 2 * (np.arange(2**topics)[:, None] >> np.arange(topics) & 1)
        return np.array([(np.abs(signs @ own) >= least).mean() for own, least in zip(gap, seen, strict=True)])
    random, block = np.random.default_rng(seed), 500
    blocks = -(-permutations // block)
    as_far = sum((np.abs(random.choice([-1.0, 1.0], (block, topics)) @ gap.T) >= seen).sum(0) for _ in range(blocks))
    return np.asarray((as_far + 1) / (blocks * block + 1))
