from django import forms

from pooling import languages
from pooling.errors import InputError
from pooling.formats.values import NAME_LIMIT


class LanguagesField(forms.CharField):
    def clean(self, value: str) -> list[str]:
        text = super().clean(value)
        try:
            return languages.resolve_all(text) if text else []
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class LeadForm(forms.Form):
    name = forms.CharField(max_length=NAME_LIMIT)


class AssessorForm(LeadForm):
    native = LanguagesField(label="Native language", help_text="A name or a code: German, de")
    further = LanguagesField(label="Also reads", required=False, help_text="Parted by commas: English, fr")

    def languages(self) -> list[str]:
        return list(dict.fromkeys(self.cleaned_data["native"] + self.cleaned_data["further"]))
