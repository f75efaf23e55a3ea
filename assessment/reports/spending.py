"""How a budget stands, in words."""

from assessment.models import Budget, Campaign, Job
from assessment.workflows.budgets import committed, open_tasks
from pooling import languages
from pooling.errors import count
from pooling.pools import PAIRS_PER_HOUR


def spending(campaign: Campaign) -> list[str]:
    if not (budget := Budget.of(campaign)):
        return []
    used, waiting = committed(campaign), sum(open_tasks(campaign).values())
    if budget.outcome or used >= (budget.judgments or used + 1):
        end = f"No further pairs are chosen: {Budget.Outcome(budget.outcome or Budget.Outcome.SPENT).label}."
    elif campaign.jobs.filter(kind="round", state=Job.State.FAILED).exists():
        end = "Choosing the last round failed, so the next has to be asked for."
    else:
        end = "The running server chooses each language's next round."
    readers = campaign.readers()
    if unread := [languages.name(code) for code in campaign.reserve if not readers[code]]:
        end += f" Part of the budget is kept for {', '.join(unread)}, which nobody reads yet."
    return [
        f"Budget: {budget}, to tell the {budget.by}s apart on {budget.measure}.",
        f"{count(used, 'judgment')} handed out in {count(budget.rounds, 'round')}, about {used / PAIRS_PER_HOUR:,.1f} "
        f"hours; {waiting:,} still open. {end}",
    ]
