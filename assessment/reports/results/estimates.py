"""While pooled pairs are open: where the scores will probably end."""

import pandas as pd

from assessment.models import Budget
from assessment.reports.forecast import Forecast
from assessment.reports.results.exhibits import FIGURE_ROWS, Exhibit
from assessment.reports.results.study import Study
from pooling import figures
from pooling.budget.estimates import NEGLIGIBLE, SURE, Estimate
from pooling.errors import count
from pooling.statistics.measures import parse_measures


def applies(study: Study) -> bool:
    own_qrels = study.choices.assessor or study.choices.by_publication
    return bool(study.provisional and len(study.labels) and len(study.qrels) and not own_qrels)


def _estimates(study: Study) -> tuple[str, dict[str, Estimate]]:
    def make() -> tuple[str, dict[str, Estimate]]:
        budget, forecast = Budget.of(study.campaign), Forecast(study)
        by = budget.by if budget else "condition"
        measures = [own for own in study.measures if own.is_estimable][:4]
        return by, {own.name: forecast.estimate(own, by) for own in measures or parse_measures("P@10 nDCG@10")}

    return study.once("estimates", make)


def estimates(study: Study) -> Exhibit | None:
    if not applies(study):
        return None
    by, found = _estimates(study)
    tables = {name: estimate.table() for name, estimate in found.items()}
    measure, first = next(iter(tables.items()))
    belief = found[measure].belief
    reading = [
        f"These are estimates, not results: a grade is lacking for {belief.open.sum():,} of "
        f"{count(len(belief.open), 'pair')}, and a statistical model fills them in. On {measure}, {first.index[0]} "
        f"will probably end highest, at about {first['estimate'].iloc[0]:.2f}.",
        "Low and high are a 95% interval for the score on all pooled topics once the whole pool is judged. Least and "
        "most are hard bounds, which no further grade can pass. No estimate ever enters the qrels.",
    ]
    table = pd.concat(tables, names=["measure", by]).reset_index()
    figure = figures.ranges(
        first.rename(columns={"estimate": "value"})[:FIGURE_ROWS], f"Estimated {measure}: 95% interval, and hard bounds"
    )
    return Exhibit(table, reading, figure, digits=3)


def chances(study: Study) -> Exhibit | None:
    if not applies(study) or study.labels[_estimates(study)[0]].nunique() < 2:
        return None
    tables = {name: estimate.chances() for name, estimate in _estimates(study)[1].items()}
    measure, first = next(iter(tables.items()))
    reading = [
        f"Estimated: on {measure}, the order is settled in {first['settled'].sum():,} of "
        f"{count(len(first), 'comparison')}.",
        f"% sure is the chance that a ends ahead of b once the whole pool is judged. Settled means {SURE:.0%} sure of "
        f"that, or that the two end within {NEGLIGIBLE}. Whether a difference would hold on other topics is for the "
        "paired tests.",
    ]
    table = pd.concat(tables, names=["measure"]).reset_index(level=0).reset_index(drop=True)
    return Exhibit(table.rename(columns={"difference": "estimated_difference"}), reading, digits=3)
