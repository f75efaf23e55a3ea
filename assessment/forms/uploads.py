"""What a lead can say about an upload. The fields are the options of the import commands."""

from typing import Any

from django import forms

from assessment.forms.campaigns import Text
from assessment.models import Job


def _text(label: str, help_text: str = "") -> forms.Field:
    return Text(label=label, help_text=help_text, required=False, max_length=1000)


def _tick(label: str) -> forms.Field:
    return forms.BooleanField(label=label, required=False)


_FIELDS = {
    "language": _text("Language (--language)", "Where the file states none. For a run, that of its queries."),
    "topic_pattern": _text("Topic pattern (--topic-pattern)", r"Joins ids that are spelled differently: (\d+)$"),
    "sheet": _text("Sheet (--sheet)", "Of a workbook in which several fit."),
    "name": _text("Run name (--name)", "Otherwise the file's."),
    "system": _text("System (--system)", "Otherwise the run's name."),
    "query_set": _text("Query set (--query-set)", "If the queries were not the original ones."),
    "source": _text("Translated from (--source)"),
    "assessor": _text("Assessor (--assessor)", "Otherwise a column, or the file's name."),
    "map": _text("Grades (--map)", "The file's grades on your scale: 1=2, 2=1, 3=0"),
    "run_language": _text("Languages of runs (--run-language)", "Where they differ: run1=de, run2=fr"),
    "model": _tick("A model gave these labels (--model)"),
    "pooled_only": _tick("Keep only the pool's records (--pooled-only)"),
    "changes_meaning": _tick("Replaced text changes the meaning, so earlier grades are stale (--changes-meaning)"),
    "replace": _tick("Replace what is stored under the same id or name (--replace)"),
}
KINDS = {
    "topics": ["language", "topic_pattern", "sheet", "changes_meaning"],
    "queries": ["query_set", "source", "language", "topic_pattern", "sheet", "replace"],
    "lexicon": ["language", "sheet"],
    "records": ["language", "sheet", "pooled_only", "replace"],
    "runs": ["language", "name", "system", "query_set", "source", "topic_pattern", "sheet", "replace"],
    "pool": ["topic_pattern", "sheet"],
    "judgments": ["assessor", "map", "topic_pattern", "sheet", "model"],
    "compa": ["language", "run_language", "topic_pattern", "replace"],
}


class OptionsForm(forms.Form):
    def __init__(self, data: Any, job: Job) -> None:
        from pooling.formats.outline import field_names

        pairs = ", ".join("=".join(pair) for pair in job.options.get("run_language", ()))
        super().__init__(data, initial=job.options | {"run_language": pairs})
        self.job = job
        self.fields.update({name: _FIELDS[name] for name in KINDS[job.kind]})
        mapped = {header: field for field, header in job.options.get("column", ())}
        names = [(name, name) for name in field_names(job.kind, job.campaign.languages)]
        for number, (header, field, _) in enumerate(self.columns):
            automatic = "Automatic" if header in mapped else f"{field} (recognised)" if field else "Not recognised"
            choice = forms.ChoiceField(label=header, choices=[("", automatic), *names], required=False)
            choice.initial, choice.widget.attrs["aria-label"] = mapped.get(header), f"Field in the column {header}"
            self.fields[f"column_{number}"] = choice

    @property
    def columns(self) -> list[list[str]]:
        return list(self.job.result.get("columns", ()))

    def mapping(self) -> list[tuple[forms.BoundField, str]]:
        return [(self[f"column_{number}"], value) for number, (_, _, value) in enumerate(self.columns)]

    def plain_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in KINDS[self.job.kind]]

    def options(self) -> dict[str, Any]:
        given = {name: self.cleaned_data[name] for name in KINDS[self.job.kind]}
        if "run_language" in given:
            entries = filter(str.strip, given["run_language"].split(","))
            given["run_language"] = [[part.strip() for part in entry.rpartition("=")[::2]] for entry in entries]
        chosen = ((self.cleaned_data[f"column_{number}"], column[0]) for number, column in enumerate(self.columns))
        return given | {"column": [[field, header] for field, header in chosen if field]}
