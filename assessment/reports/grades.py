"""The grades that stand, and the qrels that follow from them."""

from copy import copy
from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from assessment.models import Campaign, Task, Topic
from pooling import languages, qrels
from pooling.errors import InputError, quote, some


def frame(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """Columns by name and ORM path. Values come as the database gives them, which saves a call per cell."""
    cells: list[list[Any]] = [[] for _ in columns]
    # Times come as text, which pandas reads far faster than the drivers do.
    paths = (Cast(path, TextField()) if path.endswith("_at") else path for path in columns.values())
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*paths).query.sql_with_params())
        while chunk := cursor.fetchmany(2000):
            # Most columns repeat a few values. One object for each, not one for each row, halves the memory.
            for column, values in zip(cells, zip(*chunk, strict=True), strict=True):
                column += map({}.setdefault, values, values)
    return pd.DataFrame(dict(zip(columns, cells, strict=True)), dtype=None if cells[0] else object)


def standing(campaign: Campaign, topic: Topic | None = None, **more: str) -> pd.DataFrame:
    """Every task's current grade, from people and models, in every round and rendition."""
    tasks = Task.objects.graded().filter(assessor__campaign=campaign)
    grades = frame(
        tasks.filter(pair__topic=topic) if topic else tasks,
        topic="pair__topic__key",
        record="pair__record",
        assessor="assessor__name",
        grade="judgment__grade",
        language="pair__language",
        by_model="assessor__is_model",
        task_round="round",
        rendition="rendition",
        precedence="precedence",
        excluded="assessor__excluded",
        **more,
    )
    return grades.astype({"grade": int, "by_model": bool, "excluded": bool, "precedence": int})


def on_originals(grades: pd.DataFrame) -> pd.DataFrame:
    return grades[(grades["task_round"] == Task.Round.MAIN) & (grades["rendition"] == "")]


class Verdicts:
    """All that qrels are made from, read once."""

    def __init__(self, campaign: Campaign, topic: Topic | None = None) -> None:
        self.campaign = campaign
        self.standing = standing(campaign, topic, arrival="judgment", imported="judgment__imported")
        self.grades = on_originals(self.standing).sort_values("arrival")
        pairs = (topic or campaign).pairs.adjudicated().order_by("settled")
        self.settled = frame(pairs, topic="topic__key", record="record", grade="settled__grade")
        self.publication = campaign.publications()
        self.excluded = dict(campaign.assessors.values_list("name", "excluded"))

    def final(self, rule: str = "", assessor: str = "", by_publication: bool = False) -> pd.DataFrame:
        """The qrels. Naming an `assessor` is the one way to a model's labels."""
        if assessor and assessor not in self.excluded:
            raise InputError(f"There is no assessor {quote(assessor)}. There is {some(self.excluded, 10) or 'none'}.")
        grades, settled = self.grades, self.settled[:0] if assessor else self.settled
        grades = grades[grades["assessor"] == assessor if assessor else ~(grades["by_model"] | grades["excluded"])]
        merged = qrels.final_grades(grades, rule or self.campaign.rule, settled, self.publication)
        return merged if by_publication else qrels.under_each_id(merged, self.publication)

    def contested(self) -> "Verdicts":
        """Without the pairs that have one voice only, on which no rule and no choice of assessor has any effect."""
        less, grades = copy(self), self.grades
        records = {*self.publication, *self.settled["record"]}
        less.grades = grades[grades.duplicated(qrels.PAIR, keep=False) | grades["record"].isin(records)]
        return less


def final(
    campaign: Campaign,
    rule: str = "",
    assessor: str = "",
    language: str = "",
    threshold: int | None = None,
    by_publication: bool = False,
) -> pd.DataFrame:
    merged = Verdicts(campaign).final(rule, assessor, by_publication)
    if language:
        in_language = campaign.records.filter(language=languages.resolve(language)).values_list("key", flat=True)
        merged = merged[merged["record"].isin(set(in_language))]
    if threshold is None:
        return merged
    return merged.assign(grade=(merged["grade"] >= check_threshold(campaign, threshold)).astype(int))


def check_threshold(campaign: Campaign, threshold: int) -> int:
    if not campaign.grades[0] < threshold <= campaign.grades[-1]:
        raise InputError(f"The threshold {threshold} does not divide the scale {campaign.grades}.")
    return threshold
