"""The grades that stand, and the qrels that follow from them."""

from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import QuerySet

from assessment.models import Campaign, Task
from pooling import languages, qrels
from pooling.errors import InputError, quote, some


def frame(rows: QuerySet[Any], **columns: str) -> pd.DataFrame:
    """Columns by name and ORM path. Values come as the database gives them, which saves a call per cell."""
    with connection.cursor() as cursor:
        cursor.execute(*rows.values_list(*columns.values()).query.sql_with_params())
        return pd.DataFrame.from_records(cursor.fetchall(), columns=list(columns))


def standing(campaign: Campaign, **more: str) -> pd.DataFrame:
    """Every task's current grade, from people and models, in every round and rendition."""
    grades = frame(
        Task.objects.graded().filter(assessor__campaign=campaign),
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


def final(
    campaign: Campaign,
    rule: str = "",
    assessor: str = "",
    language: str = "",
    threshold: int | None = None,
    by_publication: bool = False,
) -> pd.DataFrame:
    """The qrels. Naming an `assessor` is the one way to a model's labels."""
    grades = on_originals(standing(campaign, arrival="judgment")).sort_values("arrival")
    if assessor and not campaign.assessors.filter(name=assessor).exists():
        names = campaign.assessors.values_list("name", flat=True)
        raise InputError(f"There is no assessor {quote(assessor)}. There is {some(names, 10) or 'none'}.")
    grades = grades[grades["assessor"] == assessor if assessor else ~(grades["by_model"] | grades["excluded"])]
    settled = frame(
        campaign.pairs.adjudicated().order_by("settled"), topic="topic__key", record="record", grade="settled__grade"
    )
    publication = campaign.publications()
    merged = qrels.final_grades(grades, rule or campaign.rule, settled[:0] if assessor else settled, publication)
    if not by_publication:
        merged = qrels.under_each_id(merged, publication)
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
