from django.db import models
from django.db.models import Q

from assessment.models.campaigns import Campaign
from assessment.models.runs import Answered


class System(models.Model):
    """An engine with its settings: a Solr core or collection, or without an address the embedded index."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="systems", db_index=False)
    name = models.TextField()
    url = models.TextField(blank=True)
    handler = models.TextField(blank=True)
    user = models.TextField(blank=True)
    password = models.TextField(blank=True)  # Solr needs it as it is. It is never shown.
    parameters = models.JSONField(default=list)  # (key, value)
    mapping = models.JSONField(default=list)  # (Quadrel's field, Solr's field)
    raw = models.BooleanField(default=False)
    timeout = models.FloatField(default=30)
    is_original = models.BooleanField(default=False)  # Records are fetched from it.
    has_translations = models.BooleanField(default=False)  # Machine translations are.

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["campaign", "name"], name="system_once"),
            models.UniqueConstraint(fields=["campaign"], condition=Q(is_original=True), name="one_original"),
            models.UniqueConstraint(fields=["campaign"], condition=Q(has_translations=True), name="one_translator"),
        ]

    def __str__(self) -> str:
        return self.name


class Harvested(Answered):
    """An answer that waits for the rest of its harvest. Runs are made only from a complete one."""

    system = models.TextField()
    query_set = models.TextField()
    source = models.CharField(max_length=8, blank=True)
    language = models.CharField(max_length=8)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["topic", "system", "query_set", "source", "language"], name="harvested_once"
            )
        ]

    def __str__(self) -> str:
        return f"{self.system}, topic {self.topic}, {self.language}"
