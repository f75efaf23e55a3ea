from collections import Counter

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models

from pooling.duplicates import publications
from pooling.scales import Level


class CampaignQuerySet(models.QuerySet["Campaign"]):
    def led_by(self, user: User) -> "CampaignQuerySet":
        return self if user.is_superuser else self.filter(leads=user)


class Campaign(models.Model):
    class State(models.TextChoices):
        SETUP = "setup"
        OPEN = "open"
        CLOSED = "closed"

    state = models.CharField(max_length=8, choices=State, default=State.OPEN)
    slug = models.SlugField(unique=True)
    name = models.TextField()
    languages = models.JSONField()
    levels = models.JSONField()
    guidelines = models.TextField(blank=True)
    shown_fields = models.JSONField(default=list)  # Further fields of records that assessors see.
    depth = models.PositiveIntegerField(default=10)
    judgments_per_pair = models.PositiveSmallIntegerField(default=1)
    double_share = models.FloatField(default=0.1)
    practice_size = models.PositiveIntegerField(default=0)
    common_size = models.PositiveIntegerField(default=0)
    repeat_size = models.PositiveIntegerField(default=0)
    shared_language = models.CharField(max_length=8, default="en")  # Of the common set, and of machine translations.
    common_translated = models.BooleanField(default=False)  # The common set is machine translations, not originals.
    rule = models.CharField(max_length=8, default="median")  # How grades merge; closing the campaign sets it.
    reserve = models.JSONField(default=dict)  # By language: the tasks to expect from a budget's later rounds.
    wording = models.PositiveIntegerField(default=0)  # Counts changes to topics, so that open pages notice them.
    leads = models.ManyToManyField(settings.AUTH_USER_MODEL, related_name="led_campaigns")

    objects = CampaignQuerySet.as_manager()

    def __str__(self) -> str:
        return self.name

    @property
    def scale(self) -> list[Level]:
        return [Level(*level) for level in self.levels]

    @property
    def grades(self) -> list[int]:
        return [level[0] for level in self.levels]

    @property
    def threshold(self) -> int:
        """The lowest relevant grade: 1, or the second grade of a scale that has no 0."""
        return self.grades[1]

    def readers(self) -> Counter[str]:
        """How many of the assessors at work read each language."""
        return Counter(code for codes in self.assessors.working().values_list("languages", flat=True) for code in codes)

    def publications(self) -> dict[str, str]:
        """For each id among the confirmed duplicates, the id that its publication goes by."""
        return publications(self.duplicates.filter(state="confirmed").values_list("keys", flat=True))


class Import(models.Model):
    """A write in several transactions that has begun and not ended: it is running, or was interrupted."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="unfinished_imports")
    what = models.TextField()
    started_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.what
