"""A campaign as the estimates see it: the runs, the grades so far, and any model's labels."""

import numpy as np
import pandas as pd

from assessment.reports.grades import frame
from assessment.reports.results.study import Study
from pooling.budget import model
from pooling.budget.estimates import Belief, Estimate
from pooling.qrels import PAIR
from pooling.statistics.measures import Measure, depth_needed
from pooling.statistics.rankings import Rankings
from pooling.statistics.robustness import Standings


class Forecast:
    """Over the given pairs; or else over all that have a grade, and the pool."""

    def __init__(self, study: Study, pairs: pd.DataFrame | None = None) -> None:
        campaign, verdicts = study.campaign, study.verdicts
        if pairs is None:
            pooled = frame(campaign.pairs.pooled(), topic="topic__key", record="record")
            pairs = pd.concat([pooled, study.qrels[PAIR]]).drop_duplicates().sort_values(PAIR)
        depth = depth_needed(study.measures)
        self.rankings = Rankings(
            study.runs(depth and max(depth, model.LOOK_DOWN * campaign.depth)), pairs, study.topics
        )
        self.scale, self.grades = campaign.grades, self.rankings.grades(study.qrels)
        # A model's labels are one more thing that is known about a pair. How far to trust them is learnt from people.
        names = verdicts.grades.loc[verdicts.grades["by_model"], "assessor"].unique()
        labels = [self.rankings.grades(verdicts.final(assessor=name)) / self.scale[-1] for name in sorted(names)]
        known = [np.where(np.isnan(own), np.nanmean(own), own) for own in labels if not np.isnan(own).all()]
        self.features = model.features(self.rankings, campaign.depth, known)

    def estimate(self, measure: Measure, by: str = "condition") -> Estimate:
        return Estimate(Belief(self.features, self.grades, self.scale), Standings(self.rankings, measure, by))
