"""The queue of long work. `assessment.worker` does it, outside the process that serves assessors."""

import threading
from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from assessment.models import Campaign, Job, UploadPart
from assessment.workflows.transactions import writing

UPLOAD_LIMIT = 200 * 2**20
PART_SIZE = 4 * 2**20
ATTEMPTS_LIMIT = 3
UPLOADS_KEPT_FOR = timedelta(days=7)

# Set when this process has queued something, so that its worker starts at once.
news = threading.Event()


def enqueue(
    campaign: Campaign, kind: str, title: str, files: Iterable[tuple[str, Iterable[bytes]]] = (), **options: Any
) -> Job:
    with writing(campaign.id):
        UploadPart.objects.filter(job__created_at__lt=timezone.now() - UPLOADS_KEPT_FOR).delete()
        # Failed until its files are whole, so that no worker starts on half of them.
        cut = {"state": Job.State.FAILED, "result": {"error": "The upload was cut short. Send it again."}}
        job = campaign.jobs.create(kind=kind, title=title, **cut)
    paths: list[str] = []
    for name, parts in files:
        paths.append(f"{len(paths) + 1}/{name}" if name in paths else name)
        for part in parts:
            with writing(campaign.id):
                job.parts.create(path=paths[-1], data=part)
    requeue(job, options | ({"files": paths} if paths else {}))
    return job


def requeue(job: Job, options: dict[str, Any]) -> None:
    """Does nothing if the job is queued or running, as after a double click."""
    with writing(job.campaign_id):
        over = Job.objects.filter(id=job.id, state__in=[Job.State.DONE, Job.State.FAILED])
        over.update(state=Job.State.QUEUED, options=options, result={}, attempts=0, done=0, total=None)
    news.set()


def keep_result(job: Job, name: str, content: bytes) -> None:
    """A file for the lead to fetch. It waits where uploads do, and as long."""
    with writing(job.campaign_id):
        job.parts.all().delete()
        job.parts.create(path=name, data=content)


def unfinished_jobs() -> QuerySet[Job]:
    return Job.objects.filter(state__in=[Job.State.QUEUED, Job.State.RUNNING])


def claim_job() -> Job | None:
    """For the one worker that there is. So a job that seems to be running was left behind by a dead one."""
    with writing():
        if job := unfinished_jobs().order_by("id").first():
            Job.objects.filter(id=job.id).update(state=Job.State.RUNNING, attempts=F("attempts") + 1)
            job.refresh_from_db()
    return job
