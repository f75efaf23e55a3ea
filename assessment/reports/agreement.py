"""The overview's short form of agreement."""

from typing import NamedTuple

import pandas as pd

from assessment.models import Campaign, Task
from pooling.statistics import agreement
from pooling.statistics.agreement import Comparison


class Two(NamedTuple):
    """How two people compare. Each figure is (on the full scale, relevant or not)."""

    a: str
    b: str
    rendition: str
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
    found = []
    for rendition, own in grades[(grades["task_round"] == Task.Round.MAIN) & ~grades["by_model"]].groupby("rendition"):
        comparison = Comparison(own, campaign.grades, campaign.threshold)
        for a, b, by_topic in comparison.confusions():
            graded = by_topic.sum(0)
            binary = comparison.binary(graded)
            kappa = (float(agreement.cohen_kappa(graded)), float(agreement.cohen_kappa(binary)))
            pi = (float(agreement.scott_pi(graded)), float(agreement.scott_pi(binary)))
            same, counts = float(agreement.percent(graded)), graded.astype(int).tolist()
            found.append(Two(a, b, str(rendition), int(graded.sum()), same, kappa, pi, counts))
    return found
