"""How few judgments would have given a finished campaign's ranking."""

import pandas as pd

from assessment.models import Campaign
from assessment.reports.forecast import Forecast
from assessment.reports.results.choices import Choices
from assessment.reports.results.study import Study
from pooling.budget.replay import curve
from pooling.errors import InputError
from pooling.qrels import PAIR
from pooling.statistics.robustness import Standings


def replay(campaign: Campaign, share: float, measure: str, by: str, seed: int) -> tuple[pd.DataFrame, int]:
    """The curve, and the number of judgments at `share`. Nothing is stored."""
    study = Study(campaign, Choices(measures=measure))
    if len(study.measures) > 1 or study.labels[by].nunique() < 2:
        raise InputError(f"A replay takes one measure, and a campaign with two or more {by}s.")
    within = {
        (topic, key)
        for run in study.runs(campaign.depth)
        for topic, found in run.lists.items()
        for key in found.records
    }
    pool = study.qrels[PAIR].merge(pd.DataFrame(list(within), columns=PAIR))
    if (judged := int(share * len(pool) + 1e-9)) < 1:
        raise InputError(f"{len(pool):,} pairs within depth {campaign.depth} have a grade, so this budget holds none.")
    forecast = Forecast(study, pool)
    standings = Standings(forecast.rankings, study.measures[0], by)
    return curve(standings, forecast.features, forecast.grades, forecast.scale, judged, seed), judged
