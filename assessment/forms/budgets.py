from typing import Any

from django import forms

from assessment.forms.campaigns import Text
from assessment.models import Budget, Campaign
from pooling.errors import InputError
from pooling.pools import judgments_in


class BudgetForm(forms.Form):
    amount = forms.FloatField(
        label="At most", required=False, min_value=0, help_text="In all, with what is judged so far."
    )
    unit = forms.ChoiceField(choices=[("judgments", "judgments"), ("hours", "hours, at 50 judgments each")])
    measure = Text(max_length=40, help_text="P@k or nDCG@k.")
    by = forms.ChoiceField(label="Tell apart", choices=[("", "conditions"), ("run", "single runs")], required=False)
    until_settled = forms.BooleanField(label="Stop as soon as every comparison is settled", required=False)

    def __init__(self, data: Any, campaign: Campaign, budget: Budget | None) -> None:
        initial: dict[str, Any] = {"measure": Budget.default_measure(campaign)}
        if budget:
            initial = {name: getattr(budget, name) for name in ("measure", "by", "until_settled")}
            initial["amount"] = budget.judgments
        super().__init__(data, initial=initial)

    def settings(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        amount, in_hours = given.pop("amount"), given.pop("unit") == "hours"
        if amount is not None and not in_hours and not amount.is_integer():
            raise InputError("Judgments come in whole numbers. Did you mean hours?")
        return given | {"judgments": None if amount is None else judgments_in(amount) if in_hours else int(amount)}
