"""Exports as named files, for the command and the download links alike."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from assessment.models import Campaign
from assessment.reports import exports, grades, progress
from assessment.reports.results import choices as results
from assessment.reports.unjudged import unjudged
from pooling.errors import InputError, count
from pooling.formats import beir
from pooling.formats.judgments import qrels_text
from pooling.formats.output import render
from pooling.formats.records import json_line, solr_documents
from pooling.formats.runs import run_table, trec_lines
from pooling.qrels import per_query_language

File = tuple[str, Iterable[str | bytes]]


@dataclass
class Choices:
    format: str = ""
    rule: str = ""
    binary: bool = False
    threshold: int | None = None
    assessor: str = ""
    language: str = ""
    per_query_language: bool = False
    by_publication: bool = False
    release: int | None = None
    pseudonyms: bool = False
    pooled_only: bool = False
    query_set: str = ""
    run: str = ""


class Download(NamedTuple):
    files: Iterable[File]
    notes: list[str]


def download(campaign: Campaign, what: str, choices: Choices) -> Download:
    if choices.release is not None:
        if choices not in (Choices(release=choices.release), Choices(release=choices.release, format="csv")):
            raise InputError("A release is frozen, so it takes no other option.")
        if not (release := campaign.releases.filter(number=choices.release).first()):
            raise InputError(f"There is no release {choices.release}; the campaign has {campaign.releases.count()}.")
        if what == "unjudged":
            return Download([(f"{release}-unjudged.csv", [release.unjudged])], [])
        return Download([(f"{release}.qrels", [release.qrels])], [*release.rules, f"SHA-256: {release.checksum}"])
    if what in ("qrels", "beir"):
        return _with_qrels(campaign, what, choices)
    if what == "records":
        return Download(
            [(f"{campaign.slug}-records.jsonl", map(json_line, exports.records(campaign, choices.pooled_only)))], []
        )
    if what == "solr":
        return Download(
            [(f"{campaign.slug}-solr.json", solr_documents(exports.records(campaign, choices.pooled_only)))], []
        )
    if what == "runs" and not choices.format:
        runs = exports.chosen_runs(campaign, choices.query_set, choices.run, choices.by_publication)
        return Download(_distinct((f"{run.name}.run", trec_lines(run)) for run in runs), [])
    form = choices.format or "csv"
    return Download([(f"{campaign.slug}-{what}.{form}", [render(_table(campaign, what, choices), form)])], [])


def _table(campaign: Campaign, what: str, choices: Choices) -> pd.DataFrame:
    if what == "runs":
        return run_table(exports.chosen_runs(campaign, choices.query_set, choices.run, choices.by_publication))
    if what in results.REPORTS:
        from assessment.reports.results import exhibits, study

        return exhibits.named(study.Study(campaign, results.Choices(per_topic=True)), what).table
    if what == "unjudged":
        return unjudged(campaign)
    if what == "progress":
        return progress.Progress(campaign).by_language()
    if what == "topics":
        return exports.topics(campaign, choices.query_set)
    if what in ("pool", "searches"):
        return (exports.pool if what == "pool" else exports.searches)(campaign)
    return (exports.history if what == "history" else exports.judgments)(campaign, choices.pseudonyms)


def _distinct(files: Iterable[File]) -> Iterator[File]:
    """A run's name is the user's text. As a file's it must stay in the folder, and apart from the others."""
    taken = set()
    for name, chunks in files:
        safe = re.sub(r'[<>:"/\\|?*]|^\.', "_", name)
        while safe.casefold() in taken:
            safe = f"_{safe}"
        taken.add(safe.casefold())
        yield safe, chunks


def _with_qrels(campaign: Campaign, what: str, choices: Choices) -> Download:
    threshold = campaign.threshold if choices.binary and choices.threshold is None else choices.threshold
    qrels = grades.final(campaign, choices.rule, choices.assessor, choices.language, threshold, choices.by_publication)
    notes = [f"{count(len(qrels), 'pair')} with a grade.", *progress.provisional(campaign)]
    if disputed := int(qrels["disputed"].sum()):
        rule = choices.rule or campaign.rule
        notes.insert(1, f"Assessors disagree on {disputed:,} that nobody settled; the rule '{rule}' decided.")
    topics = [topic.content for topic in campaign.topics.all()]
    if what == "beir":
        return Download(beir.layout(topics, exports.records(campaign, choices.pooled_only), qrels), notes)
    if choices.per_query_language:
        qrels = per_query_language(qrels, topics)
    return Download([(f"{campaign.slug}.qrels", [qrels_text(qrels)])], notes)
