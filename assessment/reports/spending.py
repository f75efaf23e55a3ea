"""How a budget stands, in words."""

from assessment.models import Budget, Campaign
from assessment.workflows.budgets import committed, open_tasks
from pooling.errors import count
from pooling.pools import PAIRS_PER_HOUR


def spending(campaign: Campaign) -> list[str]:
    if not (budget := Budget.of(campaign)):
        return []
    used, waiting = committed(campaign), sum(open_tasks(campaign).values())
    end = (
        f"No further pairs are chosen: {budget.get_outcome_display()}."
        if budget.outcome
        else "The next round follows by itself."
    )
    return [
        f"Budget: {budget}, to tell the {budget.by}s apart on {budget.measure}.",
        f"{count(used, 'judgment')} handed out in {count(budget.rounds, 'round')}, about {used / PAIRS_PER_HOUR:,.1f} "
        f"hours; {waiting:,} still open. {end}",
    ]
