import json

from django.db import models

from assessment.models.campaigns import Campaign
from pooling import records


class Record(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="records", db_index=False)
    key = models.TextField()
    language = models.CharField(max_length=8)  # Of the text shown; this routes its tasks.
    corrected = models.BooleanField(default=False)  # A person set the language, so imports leave it.
    # JSON as text, because PostgreSQL's own type would reorder a record's fields and languages.
    data = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="record_once")]

    def __str__(self) -> str:
        return self.key

    @property
    def content(self) -> records.Record:
        return self.content_of(self.data, self.language, self.corrected)

    @staticmethod
    def content_of(data: str, language: str, corrected: bool) -> records.Record:
        record = records.Record.from_json(json.loads(data))
        return record.relabelled(language) if corrected else record
