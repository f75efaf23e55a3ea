"""What a reader can choose about each report. Commands read this at their start, so it imports nothing heavy."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Choices:
    measures: str = ""
    baseline: str = ""
    by: str = ""
    per_topic: bool = False
    depth: int | None = None
    rule: str = ""
    assessor: str = ""
    by_publication: bool = False
    threshold: int | None = None
    source_field: str = ""
    query_set: str = ""
    source: str = ""
    a: str = ""
    b: str = ""


class Report(NamedTuple):
    title: str
    choices: tuple[str, ...]  # Those that apply.
    by: tuple[str, ...] = ()


_SCORING = ("measures", "rule", "assessor", "by_publication")
REPORTS = {
    "effectiveness": Report("Effectiveness", (*_SCORING, "baseline", "per_topic")),
    "significance": Report("Is the difference real?", (*_SCORING, "baseline", "by", "a", "b"), ("condition", "run")),
    "robustness": Report("Would it hold?", ("measures", "rule", "by_publication", "depth")),
    "agreement": Report("Agreement", ("by", "threshold"), ("language", "topic")),
    "comparison": Report("Without judgments", ("depth", "baseline", "source_field", "by_publication")),
    "translation": Report("Translations", ("query_set", "source", "measures", "depth")),
}
WHOLE = Report("Report", ("measures", "baseline", "depth", "rule", "by_publication", "threshold", "source_field"))
