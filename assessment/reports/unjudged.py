"""The pooled pairs that have no grade, and why."""

import numpy as np
import pandas as pd
from django.db.models import Exists, OuterRef
from django.db.models.functions import Coalesce

from assessment.models import Budget, Campaign, Task
from assessment.reports.grades import frame
from assessment.reports.progress import JUDGED


def unjudged(campaign: Campaign) -> pd.DataFrame:
    def has(state: int) -> Exists:
        return Exists(Task.objects.main().filter(pair=Coalesce(OuterRef("same_as"), OuterRef("id")), state=state))

    pairs = campaign.pairs.pooled().filter(~JUDGED)
    pairs = pairs.annotate(
        flagged=has(Task.State.FLAGGED), stale=has(Task.State.STALE), picked=Coalesce("same_as__chosen", "chosen")
    )
    rows = frame(
        pairs, topic="topic__key", **{name: name for name in ("record", "language", "flagged", "stale", "picked")}
    )
    budget = Budget.of(campaign)
    why = f": {budget.get_outcome_display()}" if budget and budget.outcome else " so far"
    reasons = {
        "its record is missing": rows["language"] == "",
        "flagged as broken": rows["flagged"].astype(bool),
        "its grade is stale": rows["stale"].astype(bool),
        f"not chosen{why}": ~rows["picked"].astype(bool) & (budget is not None),
        "nobody reads its language": ~rows["language"].isin(set(campaign.readers())),
    }
    reason = np.select(list(reasons.values()), list(reasons), "waits for an assessor")
    return rows[["topic", "record", "language"]].assign(reason=reason).sort_values(["topic", "record"])
