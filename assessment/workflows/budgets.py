"""Judging within a budget: setting it, and noticing when its next round is due."""

from django.db.models import Exists, OuterRef, Sum

from assessment.models import Budget, Campaign, Job, Task
from assessment.workflows.jobs import enqueue
from assessment.workflows.planning import plan
from assessment.workflows.transactions import alone, importing, writing
from pooling.errors import InputError

JUDGMENTS_LIMIT = 10**8


def set_budget(campaign: Campaign, judgments: int | None, until_settled: bool, measure: str = "", by: str = "") -> None:
    """What was chosen and has no grade yet is chosen anew. Follow it with a round."""
    from pooling.statistics.measures import parse_measures

    if not (1 <= judgments <= JUDGMENTS_LIMIT if judgments is not None else until_settled):
        raise InputError(
            f"Give a budget of 1 to {JUDGMENTS_LIMIT:,} judgments, or stop when the comparison is settled."
        )
    conditions = campaign.runs.values("system", "query_set").distinct().count()
    by = by or ("condition" if conditions > 1 else "run")
    if (campaign.runs.count() if by == "run" else conditions) < 2 or not campaign.pairs.pooled().exists():
        raise InputError(f"A budget is spent on telling {by}s apart, so it needs two or more, and their pool.")
    target, *more = parse_measures(measure or Budget.default_measure(campaign))
    if more or not target.is_estimable or target.cutoff > campaign.depth:
        raise InputError(f"The measure must be one P@k or nDCG@k, with k up to the pool's depth of {campaign.depth}.")
    given: dict[str, object] = {
        "judgments": judgments,
        "until_settled": until_settled,
        "measure": target.name,
        "by": by,
        "due_at": {},
    }
    with alone(f"budget-{campaign.id}"), importing(campaign, "a change of the budget"):
        with writing(campaign.id):
            Budget.objects.update_or_create(campaign=campaign, defaults=given)
            # A pair that is begun gets its further judgments.
            begun = Exists(Task.objects.counted().filter(pair=OuterRef("id"), judgment__imported=False))
            campaign.pairs.filter(~begun, chosen=True).update(chosen=False)
            campaign.pairs.filter(begun, chosen=False).update(chosen=True)
        plan(campaign)


def drop_budget(campaign: Campaign) -> None:
    """Back to judging the whole pool."""
    with alone(f"budget-{campaign.id}"), importing(campaign, "a change of the budget"):
        with writing(campaign.id):
            Budget.objects.filter(campaign=campaign).delete()
            Campaign.objects.filter(id=campaign.id).update(reserve={})
        plan(campaign)


def committed(campaign: Campaign) -> int:
    """The judgments that were made here, or are handed out. Imported ones cost nothing."""
    tasks = Task.objects.filter(pair__campaign=campaign).exclude(state=Task.State.WITHDRAWN)
    return tasks.exclude(judgment__imported=True).exclude(state=Task.State.ASSIGNED, parked=True).count()


def open_tasks(campaign: Campaign) -> dict[str, int]:
    return dict(campaign.batches.values_list("language").annotate(Sum("remaining")))


def is_due(budget: Budget) -> bool:
    """Before a language that has more to come runs out of work; and once all is done that anyone can do."""
    campaign = budget.campaign
    left, readers = open_tasks(campaign), campaign.readers()
    low = any(left.get(code, 0) <= budget.due_at.get(code, 0) for code in campaign.reserve)
    idle = not any(left.get(code) for code in readers) and (
        not any(left.values()) or sum(left.values()) != budget.open_then
    )
    return not budget.outcome and (low or idle)


def queue_round(campaign: Campaign, force: bool = False) -> Job:
    return enqueue(campaign, "round", "Choice of the next pairs", force=force)


def queue_due_rounds() -> None:
    """Called regularly by the server, so that a grade itself costs nothing more in budget mode."""
    for budget in Budget.objects.filter(outcome="", campaign__state=Campaign.State.OPEN).select_related("campaign"):
        last = budget.campaign.jobs.filter(kind="round").order_by("id").last()
        # After a failure the lead decides, lest it fail every few seconds.
        if (last is None or last.state == Job.State.DONE) and is_due(budget):
            queue_round(budget.campaign)
