"""A topic's result lists, next to each other."""

from typing import NamedTuple

from assessment.models import ResultList, Topic
from assessment.reports.cards import headline
from assessment.reports.grades import Verdicts
from assessment.reports.results.study import Study
from pooling import duplicates, runs
from pooling.statistics.effectiveness import chosen_baseline

ROWS_LIMIT = 12


class Hit(NamedTuple):
    record: str
    title: str
    language: str
    grade: int | None
    only_here: bool


class Column(NamedTuple):
    run: str
    language: str
    query: str
    hits: int | None
    top: list[Hit]


def side_by_side(study: Study, topic: Topic, a: str, b: str) -> list[tuple[Column, Column]]:
    """`a` and `b` are conditions or runs. Conditions meet language by language, where they share one."""
    campaign, choices = study.campaign, study.choices
    labels = study.labels
    as_run = [
        choices.by == "run" and name in set(labels["run"]) for name in (a, b)
    ]  # A run can be named like a condition.
    left, right = (
        labels[labels["run"] == name if is_run else chosen_baseline(labels, name)][["run", "language"]].to_numpy()
        for name, is_run in zip((a, b), as_run, strict=True)
    )
    every = [(one, other) for one in left for other in right if one[0] != other[0]] or [(left[0], right[0])]
    chosen = ([(one, other) for one, other in every if one[1] == other[1]] or every)[:ROWS_LIMIT]
    stored = ResultList.objects.filter(topic=topic, run__name__in={run for two in chosen for run, _ in two})
    publication = campaign.publications() if choices.by_publication else {}
    lists = {
        run: duplicates.by_publication(runs.ResultList(records.split()[: study.depth], hits), publication)
        for run, records, hits in stored.values_list("run__name", "records", "hits")
    }
    qrels = Verdicts(campaign, topic).final(choices.rule, choices.assessor, choices.by_publication)
    grades = dict(qrels[["record", "grade"]].to_numpy())
    keys = {key for found in lists.values() for key in found.records}
    titles = {record.key: headline(record.content) for record in campaign.records.filter(key__in=keys)}

    def column(run: str, language: str, other: str) -> Column:
        own, theirs = (lists.get(name, runs.ResultList([])) for name in (run, other))
        there = set(theirs.records)
        top = [Hit(key, *titles.get(key, ("", "")), grades.get(key), key not in there) for key in own.records]
        return Column(run, language, study.query(run, topic.key), own.hits, top)

    return [(column(x, in_x, y), column(y, in_y, x)) for (x, in_x), (y, in_y) in chosen]
