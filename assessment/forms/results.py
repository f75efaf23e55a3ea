"""The choices on a page of results. The fields are the options of the report's command."""

from typing import Any

from django import forms

from assessment.forms.campaigns import Text
from assessment.models import Campaign, Query
from assessment.reports.results.choices import Choices, Report
from pooling import languages
from pooling.runs import condition_name
from pooling.scales import RULES


class ChoicesForm(forms.Form):
    def __init__(self, data: Any, campaign: Campaign, report: Report) -> None:
        super().__init__(data)
        runs = list(campaign.runs.values_list("name", "system", "query_set"))
        conditions = {condition_name(system, query_set): "" for _, system, query_set in runs}
        names = [
            (title, [(name, name) for name in own])
            for title, own in [
                ("Conditions", conditions),
                ("Runs", [run[0] for run in runs if run[0] not in conditions]),
            ]
            if own
        ]

        def choice(label: str, default: str, values: Any) -> forms.Field:
            options = [own if isinstance(own, tuple) else (own, own) for own in values]
            return forms.ChoiceField(label=label, choices=[("", default), *options], required=False)

        measures = Text(required=False, max_length=2000)
        measures.widget.attrs["placeholder"] = "P@10 nDCG@10 AP"
        offered = {
            "measures": measures,
            "baseline": choice("Baseline", "Automatic", names),
            "by": choice("Compare", "Conditions", [("run", "Runs")]),
            "depth": forms.IntegerField(label="Top", required=False, min_value=1),
            "rule": choice("Merge rule", "As in the qrels", RULES),
            "assessor": choice("Grades of", "Everyone, merged", campaign.assessors.values_list("name", flat=True)),
            "threshold": forms.TypedChoiceField(
                label="Relevant from grade",
                choices=[(own, own) for own in campaign.grades[1:]],
                coerce=int,
                empty_value=None,
                required=False,
            ),
            "source_field": Text(label="Field with the database", required=False, max_length=200),
            "by_publication": forms.BooleanField(label="Count confirmed duplicates as one publication", required=False),
            "query_set": choice("Query set", "All", Query.sets(campaign)),
            "source": choice(
                "Translated from", "Any language", [(code, languages.name(code)) for code in campaign.languages]
            ),
            "a": forms.CharField(required=False, widget=forms.HiddenInput),
            "b": forms.CharField(required=False, widget=forms.HiddenInput),
        }
        offered["depth"].widget.attrs["placeholder"] = campaign.depth
        offered["source_field"].widget.attrs["placeholder"] = "DB"
        if "run" not in report.by:
            del offered["by"]
        if not campaign.publications():
            del offered["by_publication"]
        self.fields.update({name: field for name, field in offered.items() if name in report.choices})

    def choices(self) -> Choices:
        return Choices(**self.cleaned_data)
