"""What the reports read of a campaign, each thing once."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
import pandas as pd

from assessment.models import Budget, Campaign, Query
from assessment.reports import exports, progress
from assessment.reports.grades import Verdicts, check_threshold, frame
from assessment.reports.results.choices import Choices
from pooling.errors import InputError, count, some
from pooling.runs import ORIGINAL_QUERIES, Run, condition_name
from pooling.statistics import effectiveness
from pooling.statistics.measures import COVERAGE, depth_needed, parse_measures
from pooling.statistics.rankings import Rankings
from pooling.statistics.result_sets import ResultSets

T = TypeVar("T")
DEPTH_LIMIT = 1000
Link = Callable[..., str]  # From a page's name and its choices to an address.


class Study:
    def __init__(self, campaign: Campaign, choices: Choices, link: Link = lambda *page, **choices: "") -> None:
        self.campaign, self.choices, self.link = campaign, choices, link
        self.measures = parse_measures(choices.measures)
        self.lead_measure = self.measures[0].name
        self.threshold = (
            campaign.threshold if choices.threshold is None else check_threshold(campaign, choices.threshold)
        )
        self.depth = min(campaign.depth, DEPTH_LIMIT) if choices.depth is None else choices.depth
        if not 1 <= self.depth <= DEPTH_LIMIT:
            raise InputError(f"The depth must be from 1 to {DEPTH_LIMIT:,}, not {self.depth}.")
        if choices.baseline:
            effectiveness.chosen_baseline(self.labels, choices.baseline)
        self._made: dict[str, Any] = {}

    def once(self, name: str, make: Callable[[], T]) -> T:
        """For what several exhibits of one report share."""
        if name not in self._made:
            self._made[name] = make()
        return cast(T, self._made[name])

    @cached_property
    def labels(self) -> pd.DataFrame:
        same = {name: name for name in ("system", "query_set", "language", "source", "pooled")}
        runs = frame(self.campaign.runs.all(), run="name", **same).astype({"pooled": bool})
        return runs.assign(condition=list(map(condition_name, runs["system"], runs["query_set"])))

    @property
    def baseline(self) -> str:
        """The chosen one, else a condition that calls itself so."""
        return self.choices.baseline or next((own for own in self.labels["condition"] if "baseline" in own.lower()), "")

    @cached_property
    def topics(self) -> dict[str, dict[str, str]]:
        """Each topic's queries."""
        return dict(self.campaign.topics.values_list("key", "queries"))

    @cached_property
    def translated(self) -> dict[tuple[str, ...], dict[str, str]]:
        """The other sets' queries: by set, source and language, and then by topic."""
        found: dict[tuple[str, ...], dict[str, str]] = {}
        for topic, text, *key in Query.of(self.campaign).values_list(
            "topic__key", "text", "query_set", "source", "language"
        ):
            found.setdefault(tuple(key), {})[topic] = text
        return found

    def query(self, run: str, topic: str) -> str:
        """What the run was asked, where the campaign holds it."""
        own = self.once("by run", lambda: self.labels.set_index("run").to_dict("index"))[run]
        if own["query_set"] == ORIGINAL_QUERIES:
            return self.topics[topic].get(own["language"], "")
        return self.translated.get((own["query_set"], own["source"], own["language"]), {}).get(topic, "")

    def runs(self, depth: int | None = None) -> Iterator[Run]:
        for run in exports.chosen_runs(self.campaign, by_publication=self.choices.by_publication, depth=depth):
            yield replace(run, asked=self.translated.get((run.query_set, run.source, run.language)))

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.campaign)

    @cached_property
    def qrels(self) -> pd.DataFrame:
        return self.for_scoring(
            self.verdicts.final(self.choices.rule, self.choices.assessor, self.choices.by_publication)
        )

    def for_scoring(self, qrels: pd.DataFrame) -> pd.DataFrame:
        """Measures take 0 for "not relevant", which a scale such as 1, 2, 3 calls otherwise."""
        return qrels.assign(grade=qrels["grade"].replace(self.campaign.grades[0], 0))

    @cached_property
    def ranked(self) -> tuple[Rankings, np.ndarray]:
        depth = depth_needed(effectiveness.with_coverage(self.measures))
        deepest = depth and max(depth, self.depth, self.campaign.depth)
        return effectiveness.rank_against(self.runs(deepest), self.qrels, self.topics)

    @cached_property
    def scores(self) -> pd.DataFrame:
        scores = effectiveness.scores_of(*self.ranked, effectiveness.with_coverage(self.measures))
        return scores if len(self.qrels) else scores[:0]

    @cached_property
    def result_sets(self) -> ResultSets:
        return ResultSets(self.runs(), self.depth, self.topics)

    @cached_property
    def provisional(self) -> list[str]:
        return progress.provisional(self.campaign)

    def scoring_caveats(self) -> list[str]:
        if self.labels.empty:
            return ["There are no runs to score yet. Import or harvest some."]
        if self.qrels.empty:
            return ["No pair has a grade yet, so there is nothing to score. Runs can be compared without judgments."]
        rankings, campaign = self.ranked[0], self.campaign
        lines = [
            f"{line} Measures count them as not relevant." for line in self.provisional if not self.choices.assessor
        ]
        if lines and Budget.of(campaign):
            lines.append(
                "On a budget, the pairs were not chosen evenly. Go by the estimates: the plain scores, and the tests "
                "on them, are too low and may misorder the systems."
            )
        if rankings.left_out:
            lines.append(f"Left out, for lack of judgments: {_topics(rankings.left_out)}.")
        if rankings.barren:
            lines.append(
                f"No run found anything for {_topics(rankings.barren)}. That scores 0; trec_eval would omit it."
            )
        if len(idle := rankings.runs["run"].to_numpy()[~rankings.present.any(1)]):
            lines.append(f"No judged topic has a query in the language of {some(idle)}, so there is no score.")
        if self.labels["pooled"].any() and len(late := self.labels.loc[~self.labels["pooled"], "run"]):
            lines.append(f"Not in the pool, and so perhaps scored too low: {some(late)}. See {COVERAGE}.")
        if self.choices.assessor:
            by_model = campaign.assessors.filter(name=self.choices.assessor, is_model=True).exists()
            lines.append(
                f"Scored under the {'model labels' if by_model else 'grades'} of {self.choices.assessor} alone."
            )
        if self.choices.by_publication:
            lines.append(f"A repeat of a publication gains nothing, and counts as unjudged in {COVERAGE}.")
        if campaign.grades[0]:
            lines.append(f"The scale's lowest grade, {campaign.grades[0]}, is scored as 0.")
        return lines


def _topics(keys: list[str]) -> str:
    return f"{count(len(keys), 'topic')}, {some(keys, 10)}"
