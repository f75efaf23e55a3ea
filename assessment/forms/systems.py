import json
import re
from typing import Any

from django import forms

from assessment.forms.campaigns import Text
from assessment.models import Campaign, Query, System
from assessment.workflows.campaigns import DEPTH_LIMIT
from pooling import languages
from pooling.errors import InputError, quote
from pooling.formats.values import NAME_LIMIT
from pooling.runs import ORIGINAL_QUERIES


class EmbeddedForm(forms.Form):
    name = Text(max_length=NAME_LIMIT)
    parameters = Text(
        rows=3,
        required=False,
        help_text="One per line. {lang} becomes the query's language: qf=title_{lang}^2 abstract_{lang}",
    )

    def __init__(self, data: Any, system: System | None) -> None:
        initial = {name: getattr(system, name) for name in self.base_fields if system and name != "password"}
        if system:
            mapping: dict[str, list[str]] = {}
            for field, source in system.mapping:
                mapping.setdefault(field, []).append(source)
            initial |= {
                "parameters": "\n".join(map("=".join, system.parameters)),
                "mapping": json.dumps(mapping) if mapping else "",
            }
        super().__init__(data, initial=initial)
        self.fields["name"].disabled = system is not None
        if "url" not in self.fields:
            self.fields["parameters"].help_text = "One per line, such as qf=title^2 abstract, or languages={lang}."

    def settings(self) -> dict[str, Any]:
        lines = [line for line in self.cleaned_data["parameters"].split("\n") if line.strip()]
        for line in lines:
            if "=" not in line:
                raise InputError(f"The parameter {quote(line)} is not of the form KEY=VALUE.")
        return self.cleaned_data | {"parameters": [[part.strip() for part in line.split("=", 1)] for line in lines]}


class Address(Text):
    def prepare_value(self, value: Any) -> Any:
        # A refused form shows what was typed, and an address may be typed with its password.
        return value and re.sub(r"(^|//)([^/:]*):[^/].*@", r"\1\2@", value)


class SolrForm(EmbeddedForm):
    url = Address(label="Address", max_length=1000, help_text="Of a core or collection: http://host:8983/solr/psych")
    handler = Text(required=False, max_length=100, help_text="Otherwise select.")
    user = Text(required=False, max_length=200)
    password = forms.CharField(
        required=False,
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="Empty keeps the stored one.",
    )
    mapping = Text(
        rows=3,
        required=False,
        help_text='Only for other field names than id, title, abstract: {"id": "ID", "title": {"de": "TI_D"}}',
    )
    is_original = forms.BooleanField(label="Fetch the records from this system", required=False)
    has_translations = forms.BooleanField(label="Fetch machine translations from this system", required=False)
    raw = forms.BooleanField(label="The queries are in Solr's own syntax", required=False)
    field_order = ["name", "url", "handler", "user", "password"]

    def settings(self) -> dict[str, Any]:
        from pooling.formats.mappings import parse_mapping

        given = super().settings()
        given["mapping"] = parse_mapping(given["mapping"]) if given["mapping"] else []
        return given


class TryForm(forms.Form):
    query = Text(max_length=10_000)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        self.fields["language"] = forms.ChoiceField(
            choices=[(code, languages.name(code)) for code in campaign.languages]
        )


class HarvestForm(forms.Form):
    rows = forms.IntegerField(label="Ids to keep per search", initial=100, min_value=1, max_value=DEPTH_LIMIT)
    all_ids = forms.BooleanField(label="Also keep the whole set of hits (--all-ids)", required=False)
    replace = forms.BooleanField(label="Take changed lists although the run is pooled (--replace)", required=False)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        if sets := Query.sets(campaign):
            self.fields["query_set"] = forms.ChoiceField(choices=[(name, name) for name in [ORIGINAL_QUERIES, *sets]])
            self.order_fields(["query_set"])
