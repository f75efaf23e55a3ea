import json

from django.db import models

from assessment.models.campaigns import Campaign
from pooling import records


class Record(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="records", db_index=False)
    key = models.TextField()
    language = models.CharField(max_length=8)  # Of the text shown; this routes its tasks.
    corrected = models.BooleanField(default=False)  # A person set the language, so imports leave it.
    # Fingerprints of the Solr and mapping that the text and the translations came from. Empty for a file.
    origin = models.CharField(max_length=16, blank=True)
    translations_origin = models.CharField(max_length=16, blank=True)
    translations = models.TextField(blank=True)  # Fetched machine translations, as JSON by field and language.
    mapped = models.TextField(blank=True)  # Keywords as a lexicon translates them, as JSON by language.
    # JSON as text, because PostgreSQL's own type would reorder a record's fields and languages.
    data = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="record_once")]

    def __str__(self) -> str:
        return self.key

    @property
    def content(self) -> records.Record:
        record = self.content_of(self.data, self.translations, self.language, self.corrected)
        record.further |= {records.MAPPED: json.loads(self.mapped)} if self.mapped else {}
        return record

    @staticmethod
    def content_of(data: str, translations: str, language: str, corrected: bool) -> records.Record:
        record = records.Record.from_json(json.loads(data))
        for name, texts in json.loads(translations).items() if translations else ():
            record.add_machine_translations(name, texts)
        return record.relabelled(language) if corrected else record


class Duplicate(models.Model):
    """Ids that seem to be one publication. Nothing follows until the lead confirms it."""

    class State(models.TextChoices):
        PROPOSED = "proposed"
        CONFIRMED = "confirmed"
        REJECTED = "rejected"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="duplicates")
    keys = models.JSONField()
    reason = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.PROPOSED)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return " = ".join(self.keys)
