"""An assessor's running totals.

`done` and `passed` count planned tasks by language, `besides` the other finished ones, and `personal` those
that wait for this assessor alone. `seconds` is the time of the `timed` grades.
"""

from collections import Counter

from django.db.models import Count, Max

from assessment.models import Assessor, Batch, Campaign, Judgment, Task
from assessment.workflows.transactions import writing


def add_to_tally(assessor: Assessor, language: str) -> None:
    """Count a first answer on a planned task. The caller saves the assessor."""
    done = assessor.tally.setdefault("done", {})
    done[language] = done.get(language, 0) + 1


def add_time(assessor: Assessor, seconds: float | None) -> None:
    if seconds is not None:
        assessor.tally["seconds"] = assessor.tally.get("seconds", 0) + seconds
        assessor.tally["timed"] = assessor.tally.get("timed", 0) + 1


def count_tallies(campaign: Campaign) -> None:
    for assessor_id in campaign.assessors.exclude(languages=[]).values_list("id", flat=True):
        with writing(campaign.id):
            count_tally(Assessor.objects.get(id=assessor_id))


def count_tally(assessor: Assessor) -> None:
    """Count anew, after anything rarer than a first grade. The time spent is only ever added to."""
    finished = assessor.tasks.filter(state__in=[Task.State.GRADED, Task.State.FLAGGED])
    done = dict(finished.values_list("batch__language").annotate(Count("id")))
    besides = done.pop(None, 0)
    personal = assessor.tasks.personal().count()
    undecided = assessor.judgments.filter(kind=Judgment.Kind.FLAG, flag=Judgment.Flag.UNDECIDED)
    left_to_others = undecided.exclude(pair__in=finished.values("pair")).values_list("pair__language")
    passed = Counter(dict(left_to_others.annotate(Count("pair", distinct=True))))
    handed_back = Batch.objects.filter(topic__in=assessor.handed_back).values_list("language", "topic")
    for language, _, remaining in handed_back.annotate(Max("remaining")):
        passed[language] += remaining
    assessor.tally |= {"done": done, "passed": dict(passed), "besides": besides, "personal": personal}
    assessor.save(update_fields=["tally"])
