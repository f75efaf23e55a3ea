"""What a lead does about a flag."""

import time

from django.contrib.auth.models import User

from assessment.models import Campaign, Judgment, Task
from assessment.workflows.judging import reopen
from assessment.workflows.tallies import count_tally
from assessment.workflows.transactions import writing


def reopen_broken(campaign: Campaign, record: str, lead: User) -> None:
    """Hand out again what was flagged as a broken record, presumably after the lead mended it."""
    with writing(campaign.id):
        flagged = Task.objects.filter(assessor__campaign=campaign, state=Task.State.FLAGGED, pair__record=record)
        for task in flagged.select_related("pair__topic"):
            Judgment.objects.create(
                task=task,
                pair=task.pair,
                lead=lead,
                kind=Judgment.Kind.REOPENING,
                revision=task.pair.topic.revision,
                sequence=time.time_ns() // 10**6,
            )
            flagger = task.assessor
            reopen(campaign, task)
            if flagger:
                count_tally(flagger)
