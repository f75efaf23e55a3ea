"""Scores of runs and conditions. Every mean derives from the values per topic, since the topic is the sample unit."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from pooling.errors import InputError, quote, some
from pooling.formats.runs import as_runs
from pooling.runs import Run, condition_name
from pooling.statistics.measures import COVERAGE, DEFAULTS, Measure, parse_measures
from pooling.statistics.rankings import LABELS, Asked, Rankings

COLUMNS = ["run", "system", "query_set", "language", "measure", "topic", "value"]
RESAMPLES = 2000


def evaluate(
    runs: Iterable[Run] | pd.DataFrame, qrels: pd.DataFrame, measures: Iterable[str] = DEFAULTS, asked: Asked = None
) -> pd.DataFrame:
    """One row per run, measure and topic. `qrels` has the columns `topic`, `record` and `grade`."""
    rankings, grades = rank_against(runs, qrels, asked)
    return scores_of(rankings, grades, with_coverage(parse_measures(measures)))


def rank_against(
    runs: Iterable[Run] | pd.DataFrame, qrels: pd.DataFrame, asked: Asked = None
) -> tuple[Rankings, np.ndarray]:
    graded = qrels[qrels["grade"].astype(float) >= 0].astype({"topic": str, "record": str})
    if (twice := graded.duplicated(["topic", "record"])).any():
        first = graded[twice].iloc[0]
        raise InputError(
            f"Topic {quote(first['topic'])}, record {quote(first['record'])} has several grades. "
            "Merge them first (pooling.qrels.merge)."
        )
    return Rankings(as_runs(runs), graded, asked), graded["grade"].to_numpy(float)


def with_coverage(measures: Sequence[Measure]) -> list[Measure]:
    return list(dict.fromkeys([*measures, *parse_measures(COVERAGE)]))


def scores_of(rankings: Rankings, grades: np.ndarray, measures: Sequence[Measure]) -> pd.DataFrame:
    values = np.stack([measure(rankings, grades) for measure in measures], axis=1)
    run, measure, topic = np.nonzero(~np.isnan(values))
    labels = rankings.runs.assign(
        condition=list(map(condition_name, rankings.runs["system"], rankings.runs["query_set"]))
    )
    return (
        labels.iloc[run]
        .reset_index(drop=True)
        .assign(
            measure=np.array([own.name for own in measures], object)[measure],
            topic=np.array(rankings.topics, object)[topic],
            value=values[run, measure, topic],
        )
    )


def with_means(scores: pd.DataFrame, per_topic: bool = False) -> pd.DataFrame:
    """In the public columns. A run's mean has the topic `all`, and follows its topics."""
    groups = scores.groupby([*LABELS, "measure"], sort=False)
    means = groups["value"].mean().reset_index().assign(topic="all")
    if per_topic:
        both = pd.concat([scores.assign(place=groups.ngroup()), means.assign(place=means.index)])
        means = both.sort_values("place", kind="stable", ignore_index=True)
    return means[COLUMNS]


def by_topic(scores: pd.DataFrame, by: Sequence[str]) -> "pd.Series[float]":
    """Each group's value per measure and topic. Each query language weighs the same, however many runs it has."""
    cells = scores.groupby(list(dict.fromkeys([*by, "measure", "topic", "language"])), sort=False)["value"].mean()
    return cells.groupby([*by, "measure", "topic"], sort=False).mean()


def summary(scores: pd.DataFrame, by: Sequence[str] = ("condition",)) -> pd.DataFrame:
    """A row per group, a column per measure, and the number of topics; the best on the first measure first."""
    measures = list(scores["measure"].unique())
    values = by_topic(scores, by).groupby([*by, "measure"], sort=False)
    table = values.mean().unstack("measure", sort=False)[measures]
    table.insert(0, "topics", values.size().groupby(list(by), sort=False).max())
    ranked = table.sort_values(measures[:1], ascending=False, kind="stable")
    return ranked.rename_axis(columns=None).reset_index()


def intervals(values: np.ndarray, seed: int = 0) -> np.ndarray:
    """The 95% interval of each row's mean, from resampling its topics: the columns that are not NaN."""
    known = ~np.isnan(values)
    sizes = known.sum(1)
    bounds = np.full((len(values), 2), np.nan)
    for size in np.unique(sizes[sizes > 1]):
        rows = sizes == size
        draws = np.random.default_rng(seed).multinomial(size, np.full(size, 1 / size), RESAMPLES) / size
        means = values[rows][known[rows]].reshape(-1, size) @ draws.T
        bounds[rows] = np.quantile(means, [0.025, 0.975], axis=1).T
    return bounds


def with_intervals(scores: pd.DataFrame, by: Sequence[str] = ("condition",)) -> pd.DataFrame:
    """A row per group and measure, with `value`, `low` and `high`."""
    values = by_topic(scores, by).unstack("topic", sort=False)
    low, high = intervals(values.to_numpy(float)).T
    return pd.DataFrame({"value": values.mean(axis=1), "low": low, "high": high}).reset_index()


def chosen_baseline(labels: pd.DataFrame, name: str) -> "pd.Series[bool]":
    """The rows of the condition, or else of the run, that has this name."""
    for column in ("condition", "run"):
        if (rows := labels[column] == name).any():
            return rows
    known = dict.fromkeys([*labels["condition"], *labels["run"]])
    raise InputError(f"No condition or run is called {quote(name)}. There is {some(known, 10)}.")


def clir_ratios(scores: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """Each run's mean over the baseline's, on the topics that both have.

    A baseline that has the run's query language is taken in that language; any other, over all of its languages.
    """
    scores = scores[scores["measure"] != COVERAGE]
    base = scores[chosen_baseline(scores, baseline)]
    overall = by_topic(base, []).rename("baseline")
    in_language = by_topic(base, ["language"]).rename("baseline")
    others = scores[~scores["run"].isin(base["run"])]
    same = others["language"].isin(base["language"])
    paired = pd.concat(
        [
            others[same].join(in_language, ["language", "measure", "topic"], "inner"),
            others[~same].join(overall, ["measure", "topic"], "inner"),
        ]
    )
    groups = paired.sort_index().groupby(["run", "language", "measure"], sort=False)
    table = groups.agg(topics=("value", "size"), value=("value", "mean"), baseline=("baseline", "mean"))
    return table.assign(ratio=table["value"] / table["baseline"].where(table["baseline"] > 0)).reset_index()
