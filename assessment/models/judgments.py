from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone

from assessment.models.people import Assessor
from assessment.models.tasks import Pair, Task


class Judgment(models.Model):
    """Append-only. The task points to the one that stands."""

    class Kind(models.TextChoices):
        GRADE = "grade"
        SKIP = "skip"
        FLAG = "flag"
        ADJUDICATION = "adjudication"
        REOPENING = "reopening"

    class Flag(models.TextChoices):
        WRONG_LANGUAGE = "wrong-language"
        BROKEN = "broken"
        UNDECIDED = "undecided"

    NOTE_LIMIT = 2000

    task = models.ForeignKey(Task, models.PROTECT, related_name="history", db_index=False)
    # The task's, repeated so that one index answers "has this assessor met this pair?".
    pair = models.ForeignKey(Pair, models.PROTECT, related_name="judgments", db_index=False)
    assessor = models.ForeignKey(Assessor, models.PROTECT, null=True, related_name="judgments", db_index=False)
    lead = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False)
    kind = models.CharField(max_length=12, choices=Kind)
    grade = models.SmallIntegerField(null=True)
    flag = models.CharField(max_length=16, choices=Flag, blank=True)
    language = models.CharField(max_length=8, blank=True)  # The true one, says a wrong-language flag.
    note = models.TextField(blank=True)
    seconds = models.FloatField(null=True)
    revision = models.PositiveIntegerField()  # Of the topic, as it was shown.
    key = models.UUIDField(null=True)  # The browser's, so that sending twice stores once.
    sequence = models.BigIntegerField()  # When the key was pressed, in milliseconds of the server's clock.
    imported = models.BooleanField(default=False, db_default=False)  # So nothing is known of how it was made.
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["pair", "assessor", "key"], name="judgment_once"),
            models.CheckConstraint(
                condition=Q(kind__in=["grade", "adjudication"], grade__isnull=False)
                | Q(kind__in=["skip", "flag", "reopening"], grade=None),
                name="only_grades_have_a_grade",
            ),
        ]
        indexes = [models.Index(fields=["assessor", "kind"], name="judged_by_assessor")]

    def __str__(self) -> str:
        return f"{self.kind} by {self.assessor}"
