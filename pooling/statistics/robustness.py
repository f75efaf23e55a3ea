"""Whether the ranking of the conditions would hold under other grades, or for a system outside the pool."""

from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from pooling.qrels import PAIR, merge
from pooling.runs import Run, condition_name
from pooling.scales import RULES
from pooling.statistics.effectiveness import rank_against
from pooling.statistics.measures import Measure, parse_measure, ratio
from pooling.statistics.rankings import Rankings

STABLE = 0.9  # By convention, rankings whose tau is at least this count as the same.


def kendall_tau(a: np.ndarray, b: np.ndarray) -> float:
    """Tau-b. Undefined, as NaN, where one side is all tied."""
    left, right = (np.sign(np.round(own[:, None] - own, 10)) for own in (a, b))
    scale = np.sqrt(np.nansum(left**2) * np.nansum(right**2))
    return float(np.nansum(left * right) / scale) if scale else np.nan


class Standings:
    """The conditions' means on one measure, under any grades for the rankings' pairs; or `by` run, the runs'."""

    def __init__(self, rankings: Rankings, measure: Measure, by: str = "condition") -> None:
        self.rankings, self.measure = rankings, measure
        runs = rankings.runs
        self.condition, names = pd.factorize(
            runs["run"] if by == "run" else pd.Series(map(condition_name, runs["system"], runs["query_set"]))
        )
        self.names = list(names)
        self.weights = condition_weights(rankings, self.condition)

    def means(self, grades: np.ndarray) -> np.ndarray:
        return self.averaged(self.measure(self.rankings, grades))

    def averaged(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.condition, np.nansum(values * self.weights, axis=1))


def condition_weights(rankings: Rankings, condition: np.ndarray) -> np.ndarray:
    """What each run's value on each topic weighs in the mean of its condition."""
    weights = np.zeros(rankings.shape)
    for number in np.unique(condition):
        own, language = np.flatnonzero(condition == number), rankings.runs["language"].to_numpy()
        present = rankings.present[own]
        shares = ratio(present, (language[own, None] == language[own]).astype(float) @ present)
        shares = ratio(shares, shares.sum(0))
        weights[own] = ratio(shares, shares.sum())
    return weights


def under_other_grades(standings: Standings, grades: np.ndarray, others: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """A row per set of qrels, with the number of pairs `changed`, and a column per condition.

    Each of `others` replaces `grades` where it has the pair. Someone who judged only the German records thus
    changes only those, and the pairs scored stay the same.
    """
    rows = {}
    for name, qrels in others.items():
        theirs = standings.rankings.grades(qrels)
        mixed = np.where(np.isnan(theirs), grades, theirs)
        rows[name, int((mixed != grades).sum())] = standings.means(mixed)
    index = pd.MultiIndex.from_tuples(list(rows), names=["qrels", "changed"])
    return pd.DataFrame(list(rows.values()), index, standings.names)


def rank_correlations(means: pd.DataFrame) -> pd.DataFrame:
    """Between every two rows of `under_other_grades`."""
    rows = zip(means.index.get_level_values("qrels"), means.to_numpy(), strict=True)
    taus = [(a, b, kendall_tau(left, right)) for (a, left), (b, right) in combinations(rows, 2)]
    return pd.DataFrame(taus, columns=["a", "b", "tau"])


def without_unique_pairs(
    standings: Standings, grades: np.ndarray, depth: int, pooled: Collection[str] = ()
) -> pd.DataFrame:
    """Each system's conditions, scored as if the system had not been in the pool of the runs named `pooled`."""
    rankings = standings.rankings
    system, systems = pd.factorize(rankings.runs["system"])
    in_pool = rankings.runs["run"].isin(pooled).to_numpy() | (not pooled)
    brings = (rankings.rank <= depth) & in_pool[rankings.run]
    pair, bringer = np.divmod(
        np.unique(rankings.pair[brings] * len(systems) + system[rankings.run[brings]]), len(systems)
    )
    alone = np.bincount(pair, minlength=len(grades))[pair] == 1
    official, rows = standings.means(grades), []
    for number in range(len(systems)):
        unique = pair[alone & (bringer == number)]
        reduced = grades.copy()
        reduced[unique] = np.nan
        means = standings.means(reduced) if len(unique) else official
        relevant = int((grades[unique] >= standings.measure.rel).sum())
        for own in np.unique(standings.condition[system == number]):
            places = [1 + int((all_[own] < all_ - 1e-10).sum()) for all_ in (official, means)]
            rows.append((standings.names[own], len(unique), relevant, official[own], means[own], *places))
    columns = ["condition", "unique_pairs", "unique_relevant", "score", "without", "rank", "rank_without"]
    table = pd.DataFrame(rows, columns=columns)
    table.insert(5, "change", (table["without"] - table["score"]).round(12))
    return table.sort_values("rank", kind="stable", ignore_index=True)


def robustness(
    runs: Iterable[Run] | pd.DataFrame, grades: pd.DataFrame, measure: str = "P@10", depth: int = 10
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`rank_correlations` under each rule and `assessor` in `grades`, and `without_unique_pairs` under the median."""
    others = {f"Rule: {rule}": merge(grades, rule) for rule in RULES}
    others |= {f"Assessor: {name}": own for name, own in grades.groupby("assessor")}
    rankings, final = rank_against(runs, others["Rule: median"])
    standings = Standings(rankings, parse_measure(measure))
    return rank_correlations(under_other_grades(standings, final, others)), without_unique_pairs(
        standings, final, depth
    )


def leniency(grades: pd.DataFrame, threshold: int = 1) -> pd.DataFrame:
    """Per assessor, on the pairs that others graded too: the percentage that they and the others found relevant."""
    shared = grades[grades.duplicated(PAIR, keep=False)]
    relevant = 100.0 * (shared["grade"] >= threshold)
    together = relevant.groupby([shared["topic"], shared["record"]])
    others = (together.transform("sum") - relevant) / (together.transform("size") - 1)
    rows = pd.DataFrame({"assessor": shared["assessor"], "own": relevant, "others": others}).groupby("assessor")
    table = rows.agg(pairs=("own", "size"), percent_relevant=("own", "mean"), percent_by_others=("others", "mean"))
    return table.assign(leniency=table["percent_relevant"] - table["percent_by_others"]).reset_index()


def exposure(standings: Standings, grades: pd.DataFrame, depth: int, threshold: int = 1) -> pd.DataFrame:
    """Who graded each condition's top `depth`, by the record's `language`. Those who share a pair share its hit."""
    rankings = standings.rankings
    top = rankings.rank <= depth
    hits = pd.DataFrame({"condition": standings.condition[rankings.run[top]], "pair": rankings.pair[top]})
    given = grades.assign(pair=rankings.pairs.get_indexer(pd.MultiIndex.from_frame(grades[PAIR])))
    given = given.assign(hits=1 / given.groupby("pair")["pair"].transform("size"))
    given = given.assign(relevant=given["hits"] * (given["grade"] >= threshold))
    joined = hits.merge(given[["pair", "language", "assessor", "hits", "relevant"]], on="pair")
    table = joined.groupby(["condition", "language", "assessor"])[["hits", "relevant"]].sum().reset_index()
    return table.assign(
        percent_of_top=100 * table["hits"] / table.groupby("condition")["hits"].transform("sum"),
        percent_relevant=100 * table["relevant"] / table["hits"],
        condition=np.array(standings.names, object)[table["condition"]],
    ).drop(columns="relevant")
