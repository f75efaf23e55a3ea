"""What a lead decides: disagreements, flags, duplicates, and who goes on judging."""

import time
from collections.abc import Collection

from django.contrib.auth.models import User

from assessment.models import Assessor, Campaign, Judgment, Pair, Task
from assessment.workflows.claiming import give_up_work
from assessment.workflows.judging import reopen
from assessment.workflows.planning import plan
from assessment.workflows.tallies import count_tally
from assessment.workflows.transactions import importing, writing
from pooling.errors import InputError


def adjudicate(pair: Pair, lead: User, grade: int | None, revision: int, note: str = "") -> None:
    """The grade wins in the qrels, and the assessors' own stay as they are. None takes an adjudication back."""
    with writing(pair.campaign_id):
        task = pair.tasks.order_by("id").first()
        if task is None or grade not in (None, *pair.campaign.grades):
            raise InputError("This pair cannot be given that grade.")
        kind = Judgment.Kind.REOPENING if grade is None else Judgment.Kind.ADJUDICATION
        judgment = _enter(task, lead, kind, revision, grade, note)
        pair.with_repeats().update(settled=None)
        Pair.objects.filter(id=pair.id).update(settled=None if grade is None else judgment)
        plan(pair.campaign, Pair.objects.filter(id=pair.id))  # A settled pair needs no further judgment.


def reopen_broken(campaign: Campaign, record: str, lead: User) -> None:
    """Hand out again what was flagged as a broken record, presumably after the lead mended it."""
    with writing(campaign.id):
        flagged = Task.objects.filter(assessor__campaign=campaign, state=Task.State.FLAGGED, pair__record=record)
        for task in flagged.select_related("pair__topic"):
            _enter(task, lead, Judgment.Kind.REOPENING, task.pair.topic.revision)
            flagger = task.assessor
            reopen(campaign, task)
            if flagger:
                count_tally(flagger)


def _enter(task: Task, lead: User, kind: str, revision: int, grade: int | None = None, note: str = "") -> Judgment:
    """A lead's line in the task's history."""
    sequence = time.time_ns() // 10**6
    return Judgment.objects.create(
        task=task,
        pair_id=task.pair_id,
        lead=lead,
        kind=kind,
        grade=grade,
        note=note,
        revision=revision,
        sequence=sequence,
    )


def decide_duplicates(campaign: Campaign, ids: Collection[int], state: str) -> None:
    with importing(campaign, "a decision on duplicates"):
        with writing(campaign.id):
            campaign.duplicates.filter(id__in=ids).update(state=state)
        plan(campaign)


def change_assessor(assessor: Assessor, status: str | None = None, excluded: bool | None = None) -> None:
    """Their judgments stay in any case, and their open work goes to others. Everything can be undone."""
    campaign = assessor.campaign
    changes = {name: value for name, value in (("status", status), ("excluded", excluded)) if value is not None}
    with importing(campaign, f"a change to {assessor.name}"):
        with writing(campaign.id):
            campaign.assessors.filter(id=assessor.id).update(batch=None, **changes)
            if not campaign.assessors.working().filter(id=assessor.id).exists():
                give_up_work(assessor)
            if status == Assessor.Status.REMOVED:
                assessor.invitations.all().delete()
        plan(campaign)
