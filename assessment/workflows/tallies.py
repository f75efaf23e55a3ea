"""An assessor's running totals: `done` and `passed` by language, and the `seconds` of `timed` grades."""

from collections import Counter

from django.db.models import Count, Max

from assessment.models import Assessor, Batch, Judgment, Task


def add_to_tally(assessor: Assessor, language: str, seconds: float | None) -> None:
    """Count a first grade on a planned task. The caller saves the assessor."""
    tally = assessor.tally
    done = tally.setdefault("done", {})
    done[language] = done.get(language, 0) + 1
    if seconds is not None:
        tally["seconds"] = tally.get("seconds", 0) + seconds
        tally["timed"] = tally.get("timed", 0) + 1


def count_tally(assessor: Assessor) -> None:
    """Count anew, after anything rarer than a first grade. The time spent is only ever added to."""
    finished = assessor.tasks.filter(state__in=[Task.State.GRADED, Task.State.FLAGGED])
    done = dict(finished.exclude(pair__language="").values_list("pair__language").annotate(Count("id")))
    undecided = assessor.judgments.filter(kind=Judgment.Kind.FLAG, flag=Judgment.Flag.UNDECIDED)
    left_to_others = undecided.exclude(pair__in=finished.values("pair")).values_list("pair__language")
    passed = Counter(dict(left_to_others.annotate(Count("pair", distinct=True))))
    handed_back = Batch.objects.filter(topic__in=assessor.handed_back).values_list("language", "topic")
    for language, _, remaining in handed_back.annotate(Max("remaining")):
        passed[language] += remaining
    assessor.tally |= {"done": done, "passed": dict(passed)}
    assessor.save(update_fields=["tally"])
