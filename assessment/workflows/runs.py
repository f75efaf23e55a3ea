"""Storing runs."""

from collections.abc import Iterable
from dataclasses import replace as changed

from assessment.models import Campaign, ResultList, Run
from assessment.models.bulk import insert
from assessment.workflows.topics import topic_ids, unknown_topics
from assessment.workflows.transactions import importing, writing
from pooling import languages, runs
from pooling.errors import InputError, count, quote, some
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.values import check_name

LABELS = ("system", "language", "query_set", "source")


class CheckedRun:
    """A run in the form in which it is stored, which takes a fifth of the memory."""

    def __init__(self, run: runs.Run, topics: dict[str, int]) -> None:
        self.name = check_name(run.name, "run")
        self.labels = {label: getattr(run, label) for label in LABELS}
        known = {topics[topic]: found for topic, found in run.lists.items() if topic in topics}
        self.rows = sorted((topic, found.hits, " ".join(found.records)) for topic, found in known.items())
        self.hits = sum(len(found.records) for found in known.values())

    def same_as(self, stored: Run) -> bool:
        rows = stored.lists.order_by("topic_id").values_list("topic", "hits", "records")
        return all(getattr(stored, label) == value for label, value in self.labels.items()) and self.rows == list(rows)


def check_runs(
    campaign: Campaign, incoming: Iterable[tuple[str, runs.Run]], topics: dict[str, int], replace: bool
) -> tuple[list[CheckedRun], list[str]]:
    """The runs that need writing, and what to tell the lead. `incoming` names each run's file."""
    stored = {run.name: run for run in campaign.runs.all()}
    checked: dict[str, CheckedRun] = {}
    report = []
    for file, run in incoming:
        unknown = unknown_topics(run.lists, topics, file)
        own = CheckedRun(run, topics)
        if own.name in checked and vars(checked[own.name]) != vars(own):
            raise InputError(f"Another of these files is also the run {quote(own.name)}. Rename one.", file)
        if own.name in stored and own.same_as(stored[own.name]):
            report.append(f"{own.name}: known already.")
        elif own.name in stored and not replace:
            raise InputError(
                f"The run {quote(own.name)} exists with other content or labels. "
                "Give this one its own --name, or add --replace.",
                file,
            )
        else:
            checked[own.name] = own
            report.append(
                f"{own.name}: {count(own.hits, 'hit')} for {count(len(own.rows), 'topic')}, "
                f"{languages.name(run.language)}."
            )
        if unknown:
            report.append(f"{own.name}: left out {count(len(unknown), 'unknown topic')}: {some(unknown, 10)}.")
    return list(checked.values()), report


def write_runs(campaign: Campaign, checked: Iterable[CheckedRun]) -> None:
    for own in checked:
        with writing(campaign.id):
            run, _ = Run.objects.update_or_create(campaign=campaign, name=own.name, defaults=own.labels)
            run.lists.all().delete()
            insert(ResultList, ["topic", "hits", "records"], own.rows, run=run.id)


def store_runs(
    campaign: Campaign,
    incoming: Iterable[tuple[str, runs.Run]],
    what: str,
    options: Options = DEFAULTS,
    replace: bool = False,
    preview: bool = False,
    **labels: str,
) -> list[str]:
    """`labels` override what the files say: name, system, query_set, source."""
    labels = {
        label: check_name(value, label.replace("name", "run").replace("_", " "))
        for label, value in labels.items()
        if value
    }
    if "name" in labels:
        labels.setdefault("system", labels["name"])
    labelled = ((file, changed(run, **labels)) for file, run in incoming)  # type: ignore[arg-type]
    checked, report = check_runs(campaign, labelled, topic_ids(campaign, options), replace)
    if preview:
        return report
    with importing(campaign, what):
        write_runs(campaign, checked)
    return [*report, "Next, build the pool (build_pool)."] if checked else report
