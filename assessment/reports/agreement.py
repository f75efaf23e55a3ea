"""Agreement between a campaign's assessors."""

from typing import NamedTuple

import pandas as pd

from assessment.models import Campaign
from assessment.reports.grades import check_threshold, on_originals, standing
from pooling.statistics import agreement
from pooling.statistics.agreement import Comparison


def table(campaign: Campaign, by: str = "", threshold: int | None = None) -> pd.DataFrame:
    """People among themselves (`inter`), and each model against each other source of grades (`model`)."""
    threshold = campaign.threshold if threshold is None else check_threshold(campaign, threshold)
    grades = on_originals(standing(campaign))
    parts = []
    for group, own in grades.groupby(by) if by else [("", grades)]:
        models = set(own.loc[own["by_model"], "assessor"])
        found = Comparison(own[~own["by_model"]], campaign.grades, threshold).table().assign(kind="inter")
        if models:
            mixed = Comparison(own, campaign.grades, threshold).table(involving=models)
            found = pd.concat([found, mixed.assign(kind="model")]) if len(found) else mixed.assign(kind="model")
        if len(found):
            parts.append(found.assign(**{by: group}) if by else found)
    columns = ["kind", *agreement.COLUMNS, *filter(None, [by])]
    return pd.concat(parts, ignore_index=True)[columns] if parts else pd.DataFrame(columns=columns)


class Two(NamedTuple):
    """How two people compare. Each figure is (on the full scale, relevant or not)."""

    a: str
    b: str
    pairs: int
    percent: float
    kappa: tuple[float, float]
    pi: tuple[float, float]
    confusion: list[list[int]]  # a's grade by b's, from the lowest up.


def between_people(campaign: Campaign) -> list[Two]:
    grades = on_originals(standing(campaign))
    comparison = Comparison(grades[~grades["by_model"]], campaign.grades, campaign.threshold)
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
