from django.db import models

from assessment.models.campaigns import Campaign
from assessment.models.topics import Topic
from pooling import runs


class Run(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="runs", db_index=False)
    name = models.TextField()
    system = models.TextField()
    language = models.CharField(max_length=8)
    query_set = models.TextField(default=runs.ORIGINAL_QUERIES)
    source = models.CharField(max_length=8, blank=True)
    pooled = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "name"], name="run_once")]

    def __str__(self) -> str:
        return self.name

    def load(self, depth: int | None = None) -> runs.Run:
        stored = self.lists.order_by("topic_id").values_list("topic__key", "records", "hits")
        lists = runs.PackedLists({topic: (records, hits) for topic, records, hits in stored}, depth)
        return runs.Run(self.name, self.system, self.language, self.query_set, self.source, lists)


class Answered(models.Model):
    """What a search for a topic found, in one row, so that a million hits are a thousand rows."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    hits = models.PositiveBigIntegerField(null=True)
    request = models.TextField(blank=True)  # Empty for a list from a file.
    searched_at = models.DateTimeField(null=True)
    records = models.TextField(blank=True)  # Ids, best first, parted by spaces, which no id holds.
    all_ids = models.TextField(blank=True)  # The whole set of hits, where it was asked for.

    class Meta:
        abstract = True


class ResultList(Answered):
    run = models.ForeignKey(Run, models.CASCADE, related_name="lists", db_index=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "topic"], name="list_once")]

    def __str__(self) -> str:
        return f"{self.run}, topic {self.topic}"
