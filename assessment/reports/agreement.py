"""Agreement between a campaign's assessors."""

from typing import NamedTuple

import pandas as pd

from assessment.models import Campaign, Task
from assessment.reports.grades import check_threshold, on_originals, standing
from pooling.statistics import agreement
from pooling.statistics.agreement import Comparison


def table(campaign: Campaign, by: str = "", threshold: int | None = None) -> pd.DataFrame:
    """People among themselves (`inter`), on original and translation (`intra`), and against models (`model`)."""
    threshold = campaign.threshold if threshold is None else check_threshold(campaign, threshold)
    grades = standing(campaign)
    parts = []
    for group, own in grades.groupby(by) if by else [("", grades)]:
        tables = [("inter", Comparison(comparable(own), campaign.grades, threshold).table())]
        if models := set(own.loc[own["by_model"], "assessor"]):
            tables.append(("model", Comparison(on_originals(own), campaign.grades, threshold).table(involving=models)))
        for name in own.loc[own["task_round"] == Task.Round.REPEAT, "assessor"].unique():
            both = Comparison(_original_and_translation(own[own["assessor"] == name]), campaign.grades, threshold)
            tables.append(("intra", both.table(involving=["original"]).assign(a=name, b=name)))
        parts += [found.assign(kind=kind, **({by: group} if by else {})) for kind, found in tables if len(found)]
    columns = ["kind", *agreement.COLUMNS, *filter(None, [by])]
    return pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)


def _original_and_translation(own: pd.DataFrame) -> pd.DataFrame:
    translations = own[(own["task_round"] == Task.Round.REPEAT) & (own["rendition"] != "")]
    sides = [on_originals(own).assign(assessor="original"), translations.assign(assessor="translation")]
    return pd.concat(sides).drop_duplicates(["topic", "record", "assessor"])


class Two(NamedTuple):
    """How two people compare. Each figure is (on the full scale, relevant or not)."""

    a: str
    b: str
    pairs: int
    percent: float
    kappa: tuple[float, float]
    pi: tuple[float, float]
    confusion: list[list[int]]  # a's grade by b's, from the lowest up.


def comparable(grades: pd.DataFrame) -> pd.DataFrame:
    """People's grades of the main round. A machine translation is another text, and so counts as another record."""
    main = grades[(grades["task_round"] == Task.Round.MAIN) & ~grades["by_model"]]
    translated = main["rendition"] != ""
    return (
        main.assign(record=main["record"].mask(translated, main["record"] + " " + main["rendition"]))
        if translated.any()
        else main
    )


def between_people(campaign: Campaign, grades: pd.DataFrame) -> list[Two]:
    comparison = Comparison(comparable(grades), campaign.grades, campaign.threshold)
    found = []
    for a, b, by_topic in comparison.confusions():
        graded = by_topic.sum(0)
        binary = comparison.binary(graded)
        kappa = (float(agreement.cohen_kappa(graded)), float(agreement.cohen_kappa(binary)))
        pi = (float(agreement.scott_pi(graded)), float(agreement.scott_pi(binary)))
        found.append(
            Two(a, b, int(graded.sum()), float(agreement.percent(graded)), kappa, pi, graded.astype(int).tolist())
        )
    return found
