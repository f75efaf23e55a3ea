from django.conf import settings
from django.db import models

from assessment.models.campaigns import Campaign


class Release(models.Model):
    """Qrels as they stood when the campaign was closed. Nothing changes them afterwards."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    checksum = models.CharField(max_length=64)  # SHA-256 of the file.
    rules = models.JSONField()  # Sentences.
    created_at = models.DateTimeField(auto_now_add=True)
    qrels = models.TextField()
    unjudged = models.TextField(blank=True)  # CSV of the pooled pairs without a grade, each with the reason.

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="release_once")]

    def __str__(self) -> str:
        return f"{self.campaign.slug}-release-{self.number}"


class Token(models.Model):
    """Lets a script act for a lead, in one campaign, for as long as they lead it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="tokens")
    lead = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
