"""Fetching records, and machine translations of them, from Solr."""

import hashlib
import json
from collections.abc import Collection, Iterator

from assessment.models import Campaign, Record, System
from assessment.models.bulk import chunks
from assessment.workflows.planning import plan
from assessment.workflows.records import Placed, store_records
from assessment.workflows.systems import solr_of
from assessment.workflows.transactions import writing
from pooling.errors import InputError, count, quote, some
from pooling.records import TEXT_FIELDS


def fetch_records(campaign: Campaign, keys: Collection[str]) -> list[str]:
    """Those of the records that are missing. Records from a file are never replaced."""
    report = []
    if original := campaign.systems.filter(is_original=True).first():
        origin = _fingerprint(original)
        stored = dict(campaign.records.values_list("key", "origin"))
        # What came from another system, or through another mapping, may show machine translations as originals.
        outdated = [key for key, source in stored.items() if source not in ("", origin)]
        if wanted := sorted({key for key in keys if key not in stored}.union(outdated)):
            found: set[str] = set()
            placed = _from(original, wanted, found)
            said = store_records(campaign, placed, "fetching records (by build_pool)", replace=True, origin=origin)
            report += [f"From {original.name}, the original system: {said[0]}", *said[1:]]
            if absent := [key for key in wanted if key not in found]:
                report.append(f"Warning: {original.name} lacks {count(len(absent), 'record')}: {some(absent)}.")
    if translator := campaign.systems.filter(has_translations=True).first():
        report += _fetch_translations(translator, keys)
    return report


def _fingerprint(system: System) -> str:
    return hashlib.sha256(json.dumps([system.url, system.mapping]).encode()).hexdigest()[:16]


def _from(system: System, keys: list[str], found: set[str]) -> Iterator[Placed]:
    fields: dict[str, None] = {}
    any_text = False
    for record in solr_of(system).records(keys, system.campaign.languages):
        found.add(record.id)
        fields |= dict.fromkeys(record.further)
        any_text = any_text or bool(record.title or record.abstract)
        yield system.name, record
    # A few empty records are Solr's own; the first fetch with none readable is a wrong mapping.
    if found and not any_text and not system.campaign.records.filter(origin=_fingerprint(system)).exists():
        raise InputError(
            f"No record from {quote(system.name)} has a title or an abstract. Their other fields are "
            f"{some(fields, 20) or 'not stored'}. Harvest it with a --mapping."
        )


def _fetch_translations(system: System, keys: Collection[str]) -> list[str]:
    """Whatever text this system has beyond the stored record's is a machine translation."""
    campaign, origin = system.campaign, _fingerprint(system)
    untranslated = campaign.records.exclude(translations_origin=origin).values_list("key", flat=True)
    solr, gained = solr_of(system), 0
    wanted = [key for key in untranslated if key in keys]
    for batch in chunks(wanted, 500):
        translated = {record.id: record for record in solr.records(batch, campaign.languages)}
        with writing(campaign.id):
            stored = list(campaign.records.filter(key__in=batch))
            for record in stored:
                own, other = json.loads(record.data), translated.get(record.key)
                texts = {
                    name: extra
                    for name in (TEXT_FIELDS if other else ())
                    if (extra := {code: text for code, text in getattr(other, name).items() if code not in own[name]})
                }
                record.translations = json.dumps(texts, ensure_ascii=False) if texts else ""
                record.translations_origin = origin
                gained += bool(texts)
            Record.objects.bulk_update(stored, ["translations", "translations_origin"])
    if gained:
        plan(campaign)  # The rounds may have been waiting for translations.
    return (
        [f"From {system.name}: machine translations of {gained:,} of {count(len(wanted), 'record')}."] if wanted else []
    )
