"""Choosing a budget's next round of pairs."""

import numpy as np
import pandas as pd

from assessment.models import Budget, Campaign, Job, Pair
from assessment.models.bulk import chunks
from assessment.reports.forecast import Forecast
from assessment.reports.grades import frame
from assessment.reports.results.choices import Choices
from assessment.reports.results.study import Study
from assessment.workflows.budgets import committed, is_due, open_tasks
from assessment.workflows.planning import judgments_wanted, plan
from assessment.workflows.transactions import alone, importing, writing
from pooling.budget.estimates import Estimate
from pooling.budget.selection import by_worth, round_size
from pooling.errors import count
from pooling.qrels import PAIR

ROUNDS_AHEAD = 5  # Where there is no limit.
WHAT = "the choice of a budget's next pairs"
Outcome = Budget.Outcome


def choose_round(campaign: Campaign, force: bool = False) -> list[str]:
    """If one is due, or `force`. Pairs that are handed out and not yet judged are simply passed over."""
    with alone(f"budget-{campaign.id}"):
        campaign.refresh_from_db()
        if campaign.unfinished_imports.filter(what=WHAT).exists():
            plan(campaign)
        budget = Budget.of(campaign)
        if budget is None or not (force or is_due(budget)):
            return ["No round is due."]
        with importing(campaign, WHAT):
            report = _choose(campaign, budget, force)
        with writing(campaign.id):
            campaign.jobs.filter(kind="round", state=Job.State.FAILED).delete()  # One would hold up later rounds.
        return report


def _choose(campaign: Campaign, budget: Budget, force: bool) -> list[str]:
    left = np.inf if budget.judgments is None else budget.judgments - committed(campaign)
    if left <= 0:
        return _stop(campaign, budget, Outcome.SPENT)
    study = Study(campaign, Choices(measures=budget.measure))
    estimate = Forecast(study).estimate(study.measures[0], budget.by)
    pool, before = campaign.pairs.pooled().count(), open_tasks(campaign)
    size = round_size(pool)
    # The first round's grades alone can make the model too sure.
    if budget.until_settled and (~estimate.belief.open).sum() >= 2 * size and estimate.is_settled():
        if not any(tasks for code, tasks in before.items() if code in campaign.readers()):
            return _stop(campaign, budget, Outcome.SETTLED)
        _note(campaign, budget, {})
        return ["The comparison looks settled. That is checked again once the open tasks are done."]

    # What the rest of the budget would buy today. Each language takes a round's worth of its own part when it is
    # ready for it. So an absent reader holds up nobody, and their part is chosen later, on more knowledge.
    candidates, readers = _candidates(campaign, estimate), campaign.readers()
    ahead = candidates[: int(min(left, ROUNDS_AHEAD * size if budget.judgments is None else left))]
    costs = [judgments_wanted(campaign, readers, *row) for row in ahead[[*PAIR, "language"]].to_numpy().tolist()]
    ahead = ahead.assign(cost=costs)[np.cumsum(costs) <= left]
    if ahead.empty:
        return _stop(campaign, budget, Outcome.SPENT if len(candidates) else Outcome.COMPLETE)
    ready = [code for code in set(ahead["language"]) if force or before.get(code, 0) <= budget.due_at.get(code, 0)]
    is_next = (np.arange(len(ahead)) < size) | ~ahead["language"].duplicated()
    # A language that goes on alone gets its full share of a round, lest its reader wait after every few pairs.
    quota = ahead.groupby("language")["id"].transform("size") * size / len(ahead)
    is_next |= (ahead.groupby("language").cumcount() < quota) & (len(ready) < ahead["language"].nunique())
    taken = is_next & ahead["language"].isin(ready)
    for ids in chunks(sorted(ahead.loc[taken, "id"].tolist())):
        with writing(campaign.id):
            Pair.objects.filter(id__in=ids).update(chosen=True)
            plan(campaign, Pair.objects.filter(id__in=ids))

    added, reserve = (_by_language(ahead[rows]) for rows in (taken, ~taken))
    after, spent = open_tasks(campaign), sum(added.values())
    due_at = budget.due_at | {code: max(tasks // 4, after.get(code, 0) - tasks) for code, tasks in added.items()}
    outcome = "" if left > spent else Outcome.SPENT
    _note(campaign, budget, reserve, due_at=due_at, rounds=budget.rounds + bool(spent), outcome=outcome)
    if not spent:
        return ["The pairs that matter most now are in languages that still have open tasks."]
    return [f"Round {budget.rounds + 1}: chose {count(taken.sum(), 'pair')}, for {count(spent, 'judgment')}."]


def _by_language(pairs: pd.DataFrame) -> dict[str, int]:
    return {str(code): int(cost) for code, cost in pairs.groupby("language")["cost"].sum().items()}


def _candidates(campaign: Campaign, estimate: Estimate) -> pd.DataFrame:
    """What could be handed out, the most telling first. A duplicate stands for the pair judged in its place."""
    same = {name: name for name in ("id", "record", "language", "chosen", "same_as")}
    pairs = frame(campaign.pairs.pooled(), topic="topic__key", **same).astype({"chosen": bool})
    stand_in = pd.to_numeric(pairs["same_as"]).fillna(pairs["id"]).astype(int)
    own = pairs[PAIR].assign(id=stand_in).merge(estimate.standings.rankings.pairs.to_frame(index=False), how="right")
    # Someone is expected to read each of the campaign's languages, even if nobody has been invited yet.
    readable = pairs[~pairs["chosen"] & pairs["language"].isin({*campaign.languages, *campaign.readers()})]
    order = by_worth(estimate, estimate.belief.open & own["id"].isin(readable["id"]).to_numpy())
    return readable.set_index("id").loc[own["id"].iloc[order].astype(int).unique()].reset_index()


def _stop(campaign: Campaign, budget: Budget, outcome: Budget.Outcome) -> list[str]:
    _note(campaign, budget, {}, outcome=outcome)
    return [f"No further pairs are chosen: {outcome.label}."]


def _note(campaign: Campaign, budget: Budget, reserve: dict[str, int], **changes: object) -> None:
    with writing(campaign.id):
        Budget.objects.filter(id=budget.id).update(open_then=sum(open_tasks(campaign).values()), **changes)
        Campaign.objects.filter(id=campaign.id).update(reserve=reserve)
