from collections.abc import Sequence
from typing import Any

from django import forms

from assessment.forms.campaigns import Text
from assessment.forms.people import LanguagesField
from assessment.models import Campaign, Lexicon
from pooling import languages
from pooling.formats.values import NAME_LIMIT
from pooling.translation.interface import ORDER


class StackForm(forms.Form):
    def __init__(self, data: Any, lexicons: Sequence[Lexicon], prefix: str) -> None:
        super().__init__(data, prefix=prefix)
        self.names = [f"lexicon_{place}" for place in range(min(len(lexicons), 4))]
        choices = [(own.id, own.name) for own in lexicons]
        for place, name in enumerate(self.names):
            self.fields[name] = forms.TypedChoiceField(
                label="If not found there" if place else "Lexicon",
                choices=[("", "None")] * bool(place) + choices,
                coerce=int,
                required=not place,
            )
        self.order_fields(self.names)

    def options(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        return {"lexicons": list(dict.fromkeys(filter(None, map(given.pop, self.names))))} | given


class MapForm(StackForm):
    into = LanguagesField(required=False, help_text="Otherwise the campaign's languages. English alone, for a pivot.")


class TranslateForm(StackForm):
    name = Text(label="Name of the query set", max_length=NAME_LIMIT)
    source = forms.ChoiceField()  # Only holds the field's place in the order.
    mode = forms.ChoiceField(
        label="Into",
        choices=[
            ("single", "Each other language"),
            ("multilingual", "The original OR its translations"),
            ("pivot", "English, as a pivot"),
        ],
    )
    concepts = forms.IntegerField(
        label="Concepts (N)",
        required=False,
        min_value=1,
        help_text="Empty looks terms up. A number, such as 3, translates by categorization.",
    )
    any_language = forms.BooleanField(label="Take each query's language as unknown", required=False)
    replace = forms.BooleanField(label="Change queries although the set has runs (--replace)", required=False)

    def __init__(self, data: Any, lexicons: Sequence[Lexicon], campaign: Campaign) -> None:
        super().__init__(data, lexicons, "translate")
        choices = [("", "Each language"), *((code, languages.name(code)) for code in campaign.languages)]
        self.fields["source"] = forms.ChoiceField(label="From", choices=choices, required=False)

    def options(self) -> dict[str, Any]:
        given = super().options()
        return {"order": ORDER if given.pop("any_language") else ()} | given
