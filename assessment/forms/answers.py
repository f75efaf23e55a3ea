"""An assessor's answer, from the plain form or from the script's outbox."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _

from assessment.models import Assessor, Campaign, Judgment, Task
from assessment.workflows import tickets
from assessment.workflows.judging import Answer
from pooling import languages
from pooling.formats.values import clean_text

SECONDS_LIMIT = 3600

# Fields without a Form around them: a Form copies each of its fields for every answer.
_FIELDS: dict[str, forms.Field] = {
    "ticket": forms.CharField(max_length=100),
    "grade": forms.IntegerField(required=False),
    "flag": forms.ChoiceField(choices=Judgment.Flag.choices, required=False),
    "seconds": forms.FloatField(required=False),
    "key": forms.UUIDField(required=False),
    "sequence": forms.IntegerField(min_value=0, required=False),
}


def not_given() -> str:
    return _("This record was not given to this account.")


def read_answer(assessor: Assessor, data: Mapping[str, Any]) -> Answer:
    """Raises ValidationError. What is merely odd, such as a long note, is mended: the grade matters more."""
    given = {name: field.clean(str(data.get(name, ""))) for name, field in _FIELDS.items()}
    ticket = tickets.read(assessor, given.pop("ticket"))
    if ticket is None:
        raise forms.ValidationError(not_given())
    kinds = [
        kind
        for kind, said in [("grade", given["grade"] is not None), ("flag", given["flag"]), ("skip", data.get("skip"))]
        if said
    ]
    if len(kinds) != 1 or given["grade"] not in (None, *assessor.campaign.grades):
        raise forms.ValidationError(_("This is not one of the campaign's grades."))
    if given["flag"] == Judgment.Flag.WRONG_LANGUAGE:
        given["language"] = languages.find(str(data.get("language", ""))) or _detected(assessor, ticket[0])
    if given["seconds"] is not None:
        given["seconds"] = round(min(max(given["seconds"], 0), SECONDS_LIMIT), 1)
    # Twice the limit, because a form sends each line break as two characters.
    note = clean_text(str(data.get("note", ""))[: 2 * Judgment.NOTE_LIMIT])[: Judgment.NOTE_LIMIT]
    return Answer(*ticket, kind=kinds[0], note=note, **given)


def _detected(assessor: Assessor, task_id: int) -> str:
    """For an assessor who knows only that the language is wrong. Unknown, if detection does not see it either."""
    campaign = assessor.campaign
    stored = campaign.records.filter(key__in=Task.objects.filter(id=task_id).values("pair__record")).first()
    if stored is None:
        raise forms.ValidationError(not_given())
    record = stored.content
    text = " ".join(record.by_people(name).get(record.shown_language, "") for name in ("title", "abstract"))
    found = languages.detect(text, [*campaign.languages, *campaign.readers()])
    # A colleague's flag may have moved it already, to where detection agrees it belongs.
    return found if found != stored.language or found not in assessor.languages else languages.UNKNOWN


class AdjudicationForm(forms.Form):
    revision = forms.IntegerField(min_value=1, max_value=2**31 - 1)
    note = forms.CharField(required=False, max_length=Judgment.NOTE_LIMIT)

    def __init__(self, data: Any, campaign: Campaign) -> None:
        super().__init__(data)
        choices = [(grade, grade) for grade in campaign.grades]
        # No grade takes an adjudication back.
        self.fields["grade"] = forms.TypedChoiceField(choices=choices, coerce=int, empty_value=None, required=False)

    def clean_note(self) -> str:
        return clean_text(self.cleaned_data["note"])
