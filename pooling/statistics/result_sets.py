"""Comparisons of runs that need no judgments."""

from collections.abc import Iterable, Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from pooling.formats.runs import as_runs
from pooling.runs import Run, condition_name
from pooling.statistics.effectiveness import chosen_baseline
from pooling.statistics.measures import ratio
from pooling.statistics.rankings import LABELS, Asked, labels_of, was_asked

PERSISTENCE = 0.9  # Of rank-biased overlap: the top 10 carry 86% of the weight.
FAR_BEHIND = 5
# The whole set of a search's hits, by run name and topic.
AllIds = Mapping[tuple[str, str], list[str]]


class ResultSets:
    """`searches` has a row per run and topic: its `top` ids, its `hits` if known, and a list that is `whole`."""

    def __init__(self, runs: Iterable[Run] | pd.DataFrame, depth: int = 10, asked: Asked = None) -> None:
        self.depth = depth
        rows, heads = [], []
        for run in as_runs(runs):
            heads.append((*labels_of(run), condition_name(run.system, run.query_set)))
            for topic in dict.fromkeys([*(asked or ()), *run.lists]):
                if was_asked(run, topic, asked):
                    records, hits = run.lists.get(topic, ([], 0))
                    rows.append(
                        (
                            *heads[-1],
                            topic,
                            records[:depth],
                            len(records),
                            hits,
                            records if hits == len(records) else None,
                        )
                    )
        self.runs = pd.DataFrame(heads, columns=[*LABELS, "condition"])
        columns = [*LABELS, "condition", "topic", "top", "listed", "hits", "whole"]
        self.searches = pd.DataFrame(rows, columns=columns).astype({"hits": "Int64"})

    def sizes(self) -> pd.DataFrame:
        """Per run. Hits are given only where every search's number is known: a list's length is just its cut."""
        searches = self.searches.assign(empty=self.searches["listed"] == 0, in_top=self.searches["top"].map(len))
        groups = searches.groupby(["run", "condition", "language", "source"], sort=False)
        table = groups.agg(searches=("topic", "size"), without_result=("empty", "sum"))
        table["hits"] = groups["hits"].sum(skipna=False)
        table["mean_hits"] = table["hits"].astype(float) / table["searches"]
        return table.assign(**{f"in_top_{self.depth}": groups["in_top"].sum()}).reset_index()

    def breakdown(self, kind_of: Mapping[str, str], unknown: str = "") -> pd.DataFrame:
        """Runs by kinds, such as the records' languages: how many of the top records are of each."""
        hits = self.searches[["run", "top"]].explode("top").dropna()
        kinds = [kind_of.get(record) or unknown for record in hits["top"]]
        counts = hits.assign(kind=kinds).groupby(["run", "kind"]).size().unstack(fill_value=0)
        counts = counts[counts.sum().sort_values(ascending=False, kind="stable").index]
        return counts.reindex(self.runs["run"], fill_value=0).rename_axis(columns=None)

    def overlaps(self) -> pd.DataFrame:
        """Every two runs, over the topics that both were asked and on which either found something."""
        size = len(self.runs)
        number = {name: position for position, name in enumerate(self.runs["run"])}
        topics, both, only, share, rbo = np.zeros((5, size, size))
        for _, own in self.searches.groupby("topic", sort=False):
            lengths, common = _common(own["top"].tolist())
            square = np.ix_(*[own["run"].map(number).to_numpy()] * 2)
            longer = np.maximum.outer(lengths, lengths)
            topics[square] += longer > 0
            both[square] += common[..., -1]
            only[square] += lengths[:, None] - common[..., -1]
            share[square] += ratio(common[..., -1], longer)
            rbo[square] += _rank_biased_overlap(common, np.minimum.outer(lengths, lengths), longer)
        rows = [
            (a, b, int(n), share[i, j] / n, rbo[i, j] / n, int(both[i, j]), int(only[i, j]), int(only[j, i]))
            for (a, i), (b, j) in combinations(number.items(), 2)
            if (n := topics[i, j])
        ]
        return pd.DataFrame(rows, columns=["a", "b", "topics", "overlap", "rbo", "both", "only_a", "only_b"])

    def merged(self, baseline: str, all_ids: AllIds | None = None) -> pd.DataFrame:
        """Each search beside the union of the baseline's lists in all query languages.

        With the baseline's whole sets of hits, the columns are `hits`, `merged` and `shared`. Else they are
        `in_top_k`, `union_of_top_k` and `shared`: a union of cut lists must not be set beside numbers of hits.
        """
        searches, all_ids = self.searches, all_ids or {}
        tops = [set(top) for top in searches["top"]]
        known = map(all_ids.get, zip(searches["run"], searches["topic"], strict=True), searches["whole"])
        wholes = [None if ids is None else set(ids) for ids in known]
        base = np.flatnonzero(chosen_baseline(searches, baseline))
        complete = all(wholes[row] is not None for row in base)
        sets = wholes if complete else tops
        union: dict[str, set[str]] = {}
        for topic, row in zip(searches["topic"].iloc[base], base, strict=True):
            union.setdefault(topic, set()).update(sets[row] or ())
        table = searches[["topic", "run", "language"]].copy()
        table["hits" if complete else f"in_top_{self.depth}"] = searches["hits"] if complete else list(map(len, tops))
        sizes = {topic: len(records) for topic, records in union.items()}
        table["merged" if complete else f"union_of_top_{self.depth}"] = table["topic"].map(sizes).astype("Int64")
        shared = [
            own if own is None else len(own & union.get(t, set())) for t, own in zip(table["topic"], sets, strict=True)
        ]
        table["shared"] = pd.array(shared, "Int64")
        table = table[table["topic"].isin(sizes)]
        return table.iloc[np.argsort(pd.factorize(table["topic"])[0], kind="stable")].reset_index(drop=True)

    def laggards(self) -> pd.DataFrame:
        """Searches that found under a fifth of the median of the same condition's other query languages."""
        searches = self.searches.assign(found=self.searches["hits"].fillna(self.searches["listed"]).astype(int))
        # A cut list's length is only a lower bound, which can show that a sister found much but not that it found few.
        cut_at = searches.groupby("run")["listed"].transform("max")
        searches = searches.assign(exact=searches["hits"].notna() | (searches["listed"] < cut_at))
        keys = ["condition", "source", "topic"]
        sisters = searches[[*keys, "run", "language", "found", "exact"]].merge(
            searches[[*keys, "language", "found"]], on=keys, suffixes=("", "_sister")
        )
        sisters = sisters[sisters["exact"] & (sisters["language"] != sisters["language_sister"])]
        medians = sisters.groupby(["topic", "run", "language", "found"], sort=False)["found_sister"].median()
        table = medians.rename("median_of_sisters").reset_index()
        lead = table["median_of_sisters"] / (table["found"] + 1)
        behind = (table["found"] * FAR_BEHIND < table["median_of_sisters"]) & (table["median_of_sisters"] >= FAR_BEHIND)
        return table.loc[lead[behind].sort_values(ascending=False, kind="stable").index].reset_index(drop=True)


def _common(lists: list[list[str]]) -> tuple[np.ndarray, np.ndarray]:
    """The lists' lengths; and for every two and each depth from 0, how many records both have down to there."""
    lengths = np.array([len(own) for own in lists])
    deepest, size = int(lengths.max()), len(lists)
    codes, distinct = pd.factorize(np.array([record for own in lists for record in own], object))
    members = np.split(codes, np.cumsum(lengths)[:-1])
    ranks = np.full((size, len(distinct)), deepest + 1, np.int32)
    for row, own in enumerate(members):
        ranks[row, own] = np.arange(1, len(own) + 1)
    common = np.zeros((size, size, deepest + 1))
    for row, own in enumerate(members):
        met = np.maximum(ranks[:, own], ranks[row, own]) + np.arange(size)[:, None] * (deepest + 2)
        common[row] = np.bincount(met.ravel(), minlength=size * (deepest + 2)).reshape(size, -1)[:, :-1].cumsum(1)
    return lengths, common


def _rank_biased_overlap(common: np.ndarray, shorter: np.ndarray, longer: np.ndarray) -> np.ndarray:
    """Extrapolated, for lists of uneven length: equation 32 of Webber, Moffat and Zobel (2010)."""
    depth = np.arange(common.shape[-1])
    at_shorter = ratio(np.take_along_axis(common, shorter[..., None], -1), shorter[..., None])
    # Past its end, the shorter list is taken to agree as well as it did up to there.
    agreement = ratio(common + at_shorter * (depth - shorter[..., None]).clip(0), depth)
    seen = (agreement * PERSISTENCE**depth * (depth <= longer[..., None])).sum(-1) * (1 - PERSISTENCE) / PERSISTENCE
    return np.asarray(seen + np.take_along_axis(agreement, longer[..., None], -1)[..., 0] * PERSISTENCE**longer)
