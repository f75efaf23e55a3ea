from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from assessment.forms.people import LanguagesField
from assessment.models import Campaign, Topic
from assessment.workflows.campaigns import DEPTH_LIMIT, JUDGMENTS_LIMIT, ROUND_LIMIT
from pooling import languages
from pooling.errors import InputError
from pooling.formats.values import NAME_LIMIT, clean_text, whole_number
from pooling.scales import Level, make_scale
from pooling.topics import PARTS


@contextmanager
def as_form_error(form: forms.BaseForm) -> Iterator[None]:
    """A workflow's refusal appears on the form, with what the lead typed still in it."""
    try:
        yield
    except InputError as error:
        form.add_error(None, str(error))


class Text(forms.CharField):
    def __init__(self, rows: int = 0, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"}) if rows else forms.TextInput({"dir": "auto"})
        options.setdefault("max_length", 100_000)
        super().__init__(widget=widget, **options)

    def clean(self, value: str) -> str:
        return clean_text(super().clean(value))


class CampaignForm(forms.Form):
    name = Text(max_length=NAME_LIMIT)
    languages = LanguagesField(label="Query languages", help_text="Parted by commas: English, de, French")
    grades = Text(initial="0, 1, 2", max_length=40, help_text="Two or more digits. Each grade's key is its number.")

    def clean_grades(self) -> list[Level]:
        try:
            return make_scale([whole_number(part) for part in self.cleaned_data["grades"].replace(",", " ").split()])
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class SettingsForm(CampaignForm):
    guidelines = Text(rows=8, required=False, help_text="Assessors open them with the key G.")
    shown_fields = Text(
        label="Further fields to show", required=False, help_text="As named in the records: doi, domain"
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        initial = {
            name: ", ".join(map(str, getattr(campaign, name))) for name in ("languages", "grades", "shown_fields")
        }
        super().__init__(data, initial=initial | {"name": campaign.name, "guidelines": campaign.guidelines})
        self.campaign = campaign
        for grade, label, meaning in campaign.scale:
            self.fields[f"label_{grade}"] = Text(label=f"Label of grade {grade}", initial=label, max_length=40)
            self.fields[f"meaning_{grade}"] = Text(
                label=f"Meaning of grade {grade}", initial=meaning, required=False, max_length=300
            )
        self.order_fields([name for name in self.fields if name not in ("guidelines", "shown_fields")])

    def settings(self) -> dict[str, Any]:
        given = self.cleaned_data
        scale, grades = given["grades"], self.campaign.grades
        if [level.grade for level in scale] == grades:  # Other grades start from the default wording.
            scale = make_scale(grades, [given[f"label_{grade}"] for grade in grades])
            scale = [level._replace(meaning=given[f"meaning_{level.grade}"]) for level in scale]
        shown = [name.strip() for name in given["shown_fields"].split(",") if name.strip()]
        same = {name: given[name] for name in ("name", "languages", "guidelines")}
        return same | {"levels": [list(level) for level in scale], "shown_fields": shown}


class WorkForm(forms.Form):
    judgments_per_pair = forms.IntegerField(min_value=1, max_value=JUDGMENTS_LIMIT)
    double_share = forms.FloatField(
        label="Judged twice (%)",
        min_value=0,
        max_value=100,
        help_text="Where two people read the language. It shows how far they agree.",
    )
    practice_size = forms.IntegerField(
        label="Practice pairs",
        min_value=0,
        max_value=ROUND_LIMIT,
        help_text="Each assessor starts with these. They stay out of the qrels.",
    )
    common_size = forms.IntegerField(
        label="Common pairs",
        min_value=0,
        max_value=ROUND_LIMIT,
        help_text="Everyone judges these next, so that you can compare assessors across languages.",
    )
    repeat_size = forms.IntegerField(
        label="Repeated pairs",
        min_value=0,
        max_value=ROUND_LIMIT,
        help_text="Each assessor sees these twice, a day apart, as original and machine translation.",
    )
    shared_language = LanguagesField(help_text="Of the common set and of the machine translations.")
    common_translated = forms.BooleanField(
        label="The common set is machine translations, not originals", required=False
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        initial = {name: getattr(campaign, name) for name in self.base_fields}
        initial |= {
            "double_share": f"{100 * campaign.double_share:g}",
            "shared_language": languages.name(campaign.shared_language),
        }
        super().__init__(data, initial=initial)

    def settings(self) -> dict[str, Any]:
        given = self.cleaned_data
        return given | {"double_share": given["double_share"] / 100, "shared_language": given["shared_language"][0]}


class DepthForm(forms.Form):
    depth = forms.IntegerField(min_value=1, max_value=DEPTH_LIMIT, help_text="Hits to take from the top of each list.")


class TopicForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)
    change = forms.ChoiceField(
        label="What does your change alter?",
        widget=forms.RadioSelect,
        choices=[
            ("wording", "The wording only, or it adds a translation. Earlier grades stand."),
            ("meaning", "The meaning. Earlier grades are stale until they are judged again, or you accept them."),
        ],
    )

    def __init__(self, data: Any, topic: Topic) -> None:
        super().__init__(data, initial={"revision": topic.revision})
        used = [code for part in PARTS.values() for code in getattr(topic, part)]
        self.codes = list(dict.fromkeys([*topic.campaign.languages, *topic.campaign.readers(), *used]))
        for code in self.codes:
            for name, part in PARTS.items():
                if name != "narrative" or topic.narratives:
                    field = Text(rows=1 if name == "query" else 4, label=name.capitalize(), required=False)
                    field.initial = getattr(topic, part).get(code, "")
                    field.widget.attrs |= {"lang": code, "dir": languages.direction(code)}
                    self.fields[f"{name}_{code}"] = field

    def by_language(self) -> list[tuple[str, list[forms.BoundField]]]:
        return [
            (code, [self[key] for name in PARTS if (key := f"{name}_{code}") in self.fields]) for code in self.codes
        ]

    def texts(self) -> dict[str, Any]:
        return {
            part: {code: text for code in self.codes if (text := self.cleaned_data.get(f"{name}_{code}"))}
            for name, part in PARTS.items()
        }
