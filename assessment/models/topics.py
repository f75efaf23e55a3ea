from django.db import models

from assessment.models.campaigns import Campaign
from pooling import topics


class Wording(models.Model):
    """A topic's texts, each by language."""

    queries = models.JSONField(default=dict)
    descriptions = models.JSONField(default=dict)
    narratives = models.JSONField(default=dict)
    revision = models.PositiveIntegerField(default=1)

    class Meta:
        abstract = True


class Topic(Wording):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="topics", db_index=False)
    key = models.TextField()
    meaning_since = models.PositiveIntegerField(default=0)  # Grades given under an earlier revision are stale.

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="topic_once")]

    def __str__(self) -> str:
        return self.key

    @property
    def content(self) -> topics.Topic:
        return topics.Topic(self.key, self.queries, self.descriptions, self.narratives)


class Revision(Wording):
    """An earlier wording, which older judgments refer to."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="earlier", db_index=False)
    meaning_changed = models.BooleanField(default=False)  # By what replaced it.
    replaced_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "revision"], name="revision_once")]

    def __str__(self) -> str:
        return f"{self.topic}, revision {self.revision}"
