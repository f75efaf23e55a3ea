"""Judging the whole pool, or as much of it as a budget allows."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from assessment.forms.budgets import BudgetForm
from assessment.forms.campaigns import as_form_error
from assessment.models import Budget
from assessment.reports.spending import spending
from assessment.views.access import campaign_led
from assessment.workflows.budgets import drop_budget, queue_round, set_budget
from pooling.pools import PAIRS_PER_HOUR


@login_required
def budget(request: HttpRequest, slug: str) -> HttpResponse:
    campaign, action = campaign_led(request, slug), request.POST.get("action")
    stored = Budget.of(campaign)
    form = BudgetForm(request.POST if action == "save" else None, campaign, stored)
    if action == "off":
        drop_budget(campaign)
        messages.success(request, "The whole pool will be judged.")
        return redirect("budget", slug)
    if form.is_valid():
        with as_form_error(form):
            set_budget(campaign, **form.settings())
    if form.is_valid() or (action == "round" and stored):
        return redirect("job", slug, queue_round(campaign, force=True).id)
    pairs = campaign.pairs.pooled().count()
    context = {"campaign": campaign, "form": form, "spending": spending(campaign), "pairs": pairs}
    return render(request, "manage/budget.html", context | {"hours": pairs / PAIRS_PER_HOUR})
