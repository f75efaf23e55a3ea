from django.db import models

from assessment.models.campaigns import Campaign


class Job(models.Model):
    """Long work that a lead asked for. Every kind can be repeated, so a restart just runs it again."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20)
    title = models.TextField()
    options = models.JSONField(default=dict)
    state = models.CharField(max_length=8, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    done = models.BigIntegerField(default=0)
    total = models.BigIntegerField(null=True)
    result = models.JSONField(default=dict)  # `report` or `error`, and for a preview `sample` and `columns`.
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.title

    @property
    def is_over(self) -> bool:
        return self.state in (self.State.DONE, self.State.FAILED)

    @property
    def is_preview(self) -> bool:
        return bool(self.options.get("preview"))


class UploadPart(models.Model):
    """A piece of an uploaded file, or a finished report. It waits in the database, where any server finds it."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="parts")
    path = models.TextField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.path
