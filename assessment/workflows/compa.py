"""Storing topics, records and runs that came in one file."""

from assessment.models import Campaign
from assessment.workflows.records import store_records
from assessment.workflows.runs import check_runs, write_runs
from assessment.workflows.topics import store_topics, topic_ids
from assessment.workflows.transactions import importing, rehearsing
from pooling.formats.compa import Compa


def store_compa(
    campaign: Campaign, file: str, content: Compa, what: str, replace: bool = False, preview: bool = False
) -> list[str]:
    # Runs can be checked only against stored topics; sharing a transaction lets a refused run take them back.
    with rehearsing(campaign, preview):
        topics = store_topics(campaign, content.topics)
        checked, runs = check_runs(campaign, ((file, run) for run in content.runs), topic_ids(campaign), replace)
    if not preview:
        with importing(campaign, what):
            write_runs(campaign, checked)
    placed = ((f"{file}, line {line}", record) for line, record in content.records)
    records = store_records(campaign, placed, what, replace=replace, preview=preview)
    return [*topics, *records, *runs]
