from collections.abc import Collection, Iterable
from typing import Any

from django.db import models

from assessment.models.bulk import chunks
from assessment.models.campaigns import Campaign
from assessment.models.topics import Topic


class Query(models.Model):
    """A topic's wording in a query set other than the original one. Assessors never see it."""

    topic = models.ForeignKey(Topic, models.CASCADE, related_name="+", db_index=False)
    query_set = models.TextField()
    source = models.CharField(max_length=8, blank=True)  # The language that it was translated from.
    language = models.CharField(max_length=8)
    text = models.TextField()
    method = models.TextField(blank=True)  # Empty for an imported one, as are the next two.
    steps = models.JSONField(default=list)
    coverage = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["topic", "query_set", "source", "language"], name="query_once")]

    def __str__(self) -> str:
        return self.text

    @staticmethod
    def of(campaign: Campaign) -> "models.QuerySet[Query]":
        return Query.objects.filter(topic__campaign=campaign).order_by("topic_id", "source", "language")

    @staticmethod
    def sets(campaign: Campaign) -> list[str]:
        return list(Query.of(campaign).order_by("query_set").values_list("query_set", flat=True).distinct())


class Lexicon(models.Model):
    """It has the methods of `pooling.translation.lexicons.Lexicon`, and reads only the rows that they ask for."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="lexicons")
    name = models.TextField()
    digest = models.CharField(max_length=64, blank=True)  # Of the file and how it was read. Empty until it is whole.
    size = models.PositiveIntegerField()
    directions = models.JSONField()  # (source, target)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def _entries(self, column: str, values: Collection[Any]) -> Iterable[tuple[Any, Any]]:
        from pooling.translation.lexicons import Entry

        for some in chunks(values):
            rows = Term.objects.filter(lexicon=self, **{f"{column}__in": some})
            # Sorted here, since ORDER BY would tempt the database to walk the whole lexicon by number.
            for _, value, *entry in sorted(rows.values_list("number", column, *Entry._fields)):
                yield value, Entry(*entry)

    def find(self, keys: Collection[str]) -> Iterable[tuple[str, Any]]:
        return self._entries("key", keys)

    def numbered(self, numbers: Collection[int]) -> dict[int, Any]:
        return dict(self._entries("number", numbers))

    def postings(self, stems: Collection[str]) -> dict[str, Any]:
        import numpy as np

        from pooling.translation.lexicons import POSTING

        rows = (
            row
            for some in chunks(stems)
            for row in Stem.objects.filter(lexicon=self, stem__in=some).values_list("stem", "postings")
        )
        return {stem: np.frombuffer(data, POSTING) for stem, data in rows}


class Term(models.Model):
    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="+", db_index=False)
    number = models.PositiveIntegerField()
    key = models.TextField()
    language = models.CharField(max_length=8)
    term = models.TextField()
    targets = models.TextField()
    preferred = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["lexicon", name], name=f"term_by_{name}") for name in ("key", "number")]

    def __str__(self) -> str:
        return self.term


class Stem(models.Model):
    lexicon = models.ForeignKey(Lexicon, models.CASCADE, related_name="+", db_index=False)
    stem = models.TextField()
    postings = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["lexicon", "stem"], name="stem_by_text")]

    def __str__(self) -> str:
        return self.stem
