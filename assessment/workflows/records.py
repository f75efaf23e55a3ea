"""Storing records, and correcting their language."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from typing import IO

from assessment.models import Campaign, Pair, Record
from assessment.models.bulk import chunks, insert
from assessment.workflows.planning import plan
from assessment.workflows.transactions import importing, rehearsing, writing
from pooling import languages, records
from pooling.errors import InputError, count, quote, some

Placed = tuple[str, records.Record]  # With where it was read, for messages.
_as_text = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


class Spool:
    """Checked records, waiting on disk until all are known to be good. Only their ids take memory."""

    def __init__(self, file: IO[bytes]) -> None:
        self.file = file
        self.offsets: dict[str, int] = {}
        self.end = self.repeats = self.detected = 0
        self.conflicts: list[str] = []
        self.empty: list[str] = []
        self.languages: Counter[str] = Counter()

    def add(self, place: str, record: records.Record) -> None:
        data = record.as_json()
        if (offset := self.offsets.get(record.id)) is None:
            self.offsets[record.id] = self.end
            language = record.shown_language
            line = f"{record.id}\t{language}\t{json.dumps(place)}\t{_as_text(data)}\n"
            self.end += self.file.write(line.encode())
            self.languages[language] += 1
            if not (record.title or record.abstract):
                self.empty.append(record.id)
            self.detected += record.language_detected
            return
        self.file.seek(offset)
        _, _, first_place, first = self.file.readline().split(b"\t")
        self.file.seek(self.end)
        if json.loads(first) == data:
            self.repeats += 1
        else:
            self.conflicts.append(f"{quote(record.id)} ({json.loads(first_place)} and {place})")

    def rows(self) -> Iterator[tuple[str, str, str]]:
        self.file.seek(0)
        for line in self.file:
            key, language, _, data = line[:-1].decode().split("\t")
            yield key, language, data


def store_records(
    campaign: Campaign,
    incoming: Iterable[Placed],
    what: str,
    pooled_only: bool = False,
    replace: bool = False,
    origin: str = "",
    preview: bool = False,
) -> list[str]:
    wanted = set(campaign.pairs.values_list("record", flat=True).iterator()) if pooled_only else None
    if wanted is not None and not wanted:
        raise InputError("The pool is empty, so --pooled-only would import nothing. Run build_pool first.")
    read = new = 0
    differing: list[str] = []
    with tempfile.TemporaryFile() as file:
        spool = Spool(file)
        for place, record in incoming:
            read += 1
            if wanted is None or record.id in wanted:
                spool.add(place, record)
        with nullcontext() if preview else importing(campaign, what):
            for rows in chunks(spool.rows()):
                with rehearsing(campaign, preview):
                    new += _store(campaign, rows, replace, origin, differing)
            if not preview:
                plan(campaign)

    kept = len(spool.offsets)
    report = [f"{count(kept, 'record')}: {new:,} new, {kept - new:,} known already."]
    if kept:
        tally = ", ".join(f"{number:,} {languages.name(code)}" for code, number in spool.languages.most_common(12))
        report.append(f"By the language of their text: {tally}.")
    if spool.detected:
        report.append(f"The language of {count(spool.detected, 'record')} was detected, and is marked so.")
    if spool.empty:
        report.append(
            f"Warning: neither title nor abstract in {count(len(spool.empty), 'record')}: {some(spool.empty)}."
        )
    if passed := read - kept - spool.repeats - len(spool.conflicts):
        report.append(f"Left out as not pooled: {passed:,}.")
    if spool.repeats:
        report.append(f"Repeats with the same id and content, counted once: {spool.repeats:,}.")
    if spool.conflicts:
        report.append(
            f"Warning: {count(len(spool.conflicts), 'id')} came again with different content. "
            f"The first was kept: {'; '.join(spool.conflicts[:5])}."
        )
    if differing:
        outcome = "They are replaced" if replace else "Warning: the stored text is kept; --replace takes the new"
        report.append(
            f"Different content than stored, in {count(len(differing), 'record')}: {some(differing)}. {outcome}."
        )
    return report


def _store(
    campaign: Campaign, rows: list[tuple[str, str, str]], replace: bool, origin: str, differing: list[str]
) -> int:
    stored = {record.key: record for record in campaign.records.filter(key__in=[row[0] for row in rows])}
    insert(
        Record,
        ["key", "language", "data"],
        (row for row in rows if row[0] not in stored),
        campaign=campaign.id,
        origin=origin,
    )
    if replace:
        campaign.records.filter(key__in=stored).update(origin=origin, translations_origin="")
    for key, language, data in rows:
        record = stored.get(key)
        if (
            record
            and record.data != data
            and json.loads(data) not in (json.loads(record.data), record.content.as_json())
        ):
            differing.append(key)
            if replace:
                record.data, record.language = data, record.language if record.corrected else language
                record.mapped = ""  # They were made from the earlier keywords.
                record.save(update_fields=["data", "language", "mapped"])
    return len(rows) - len(stored)


def correct_language(campaign: Campaign, key: str, language: str | None) -> None:
    """The record's unfinished tasks, under every topic, move to those who read `language`. None undoes that."""
    with writing(campaign.id):
        record = campaign.records.get(key=key)
        record.corrected = False
        record.language, record.corrected = language or record.content.shown_language, bool(language)
        record.save(update_fields=["language", "corrected"])
        # Naming the topics lets the pair index find the record.
        plan(campaign, Pair.objects.filter(topic__in=campaign.topics.all(), record=key))
