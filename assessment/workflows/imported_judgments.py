"""Storing judgments that were made elsewhere."""

from collections.abc import Iterable
from contextlib import nullcontext
from typing import Any

import pandas as pd
from django.db import connection
from django.db.models import OuterRef, Subquery
from django.utils import timezone

from assessment.models import Assessor, Campaign, Judgment, Pair, Task
from assessment.models.bulk import chunks, insert
from assessment.workflows.planning import count_batches, plan
from assessment.workflows.pools import find_pairs
from assessment.workflows.topics import topic_ids, unknown_topics
from assessment.workflows.transactions import importing, rehearsing
from pooling.errors import InputError, count, quote, some
from pooling.formats.judgments import TASK
from pooling.formats.options import DEFAULTS, Options
from pooling.formats.values import check_name
from pooling.pools import lot


def store_judgments(
    campaign: Campaign,
    files: Iterable[tuple[str, pd.DataFrame]],
    what: str,
    options: Options = DEFAULTS,
    model: bool = False,
    preview: bool = False,
) -> list[str]:
    """A grade that stands anywhere in its task's history is ignored, so importing again undoes no correction."""
    topics = topic_ids(campaign, options)
    rows = pd.concat([_checked(file, own, topics) for file, own in files], ignore_index=True)
    rows["model"] = rows["model"].astype(bool) | model
    graded = rows[rows["grade"].notna()]
    _refuse_contradictions(graded)
    kinds = _assessor_kinds(campaign, graded)

    excluded = set(graded.loc[graded["excluded"].astype(bool), "assessor"])
    stored = changed = 0
    grouped: dict[tuple[int, str], list[Any]] = {}
    for row in graded.itertuples(index=False):
        grouped.setdefault((topics[str(row.topic)], str(row.record)), []).append(row)
    with nullcontext() if preview else importing(campaign, what):
        # By pair, so that one transaction holds a task's whole history.
        for keys in chunks(sorted(grouped), 500):
            with rehearsing(campaign, preview):
                fresh, corrections = _store(
                    campaign, {key: grouped[key] for key in keys}, _assessors(campaign, kinds, excluded)
                )
                stored, changed = stored + fresh, changed + corrections
        if not preview:
            plan(campaign)

    report = [
        f"{count(len(graded), 'judgment')} by {some(kinds, 8) or 'nobody'}: "
        f"{stored:,} new, {len(graded) - stored:,} known already."
    ]
    if changed:
        report.append(
            f"Warning: {changed:,} of the new ones replace a grade that stood under the same name. "
            "If these are another person's grades, they need their own --assessor."
        )
    if unjudged := len(rows) - len(graded):
        report.append(f"Left out as unjudged (a negative or empty grade): {unjudged:,}.")
    if any(kinds.values()):
        report.append("Model labels are kept apart from people's grades, and stay out of the qrels.")
    return report


def _assessors(campaign: Campaign, kinds: dict[str, bool], excluded: set[str]) -> dict[str, Assessor]:
    known = {assessor.name: assessor for assessor in campaign.assessors.all()}
    return {
        name: known.get(name) or campaign.assessors.create(name=name, is_model=kinds[name], excluded=name in excluded)
        for name in sorted(kinds)
    }


def _checked(file: str, rows: pd.DataFrame, topics: dict[str, int]) -> pd.DataFrame:
    if len(rows) and (unknown := unknown_topics(list(rows["topic"].unique()), topics, file)):
        line = rows.index[rows["topic"] == unknown[0]][0]
        message = f"The campaign lacks {count(len(unknown), 'topic')}: {some(unknown)}. Import or remove them."
        raise InputError(message, file, line)
    names = {name: check_name(name, "assessor") for name in rows["assessor"].unique()}
    return rows.assign(file=file, line=rows.index, assessor=rows["assessor"].map(names))


def _refuse_contradictions(graded: pd.DataFrame) -> None:
    """Two files that give one task two grades are most likely two people under one name."""
    last = graded.drop_duplicates([*TASK, "file"], keep="last").drop_duplicates([*TASK, "grade"])
    clashing = last[last.duplicated(TASK, keep=False)].sort_values(TASK)
    if len(clashing):
        a, b = clashing.iloc[0], clashing.iloc[1]
        raise InputError(
            f"{quote(b.assessor)} grades topic {quote(b.topic)}, record {quote(b.record)} as {b.grade} here and as "
            f"{a.grade} in {a.file}, line {a.line}. Import each file with its own --assessor.",
            b.file,
            b.line,
        )


def _assessor_kinds(campaign: Campaign, graded: pd.DataFrame) -> dict[str, bool]:
    known = dict(campaign.assessors.values_list("name", "is_model"))
    kinds = {}
    for name, is_model in graded[["assessor", "model"]].drop_duplicates().itertuples(index=False):
        if known.setdefault(name, is_model) != is_model:
            was, remedy = ("a model", "Add --model") if known[name] else ("a person", "Leave out --model")
            raise InputError(f"{quote(name)} is {was} in this campaign. {remedy}, or choose another --assessor.")
        kinds[name] = is_model
    return kinds


def _store(
    campaign: Campaign, grouped: dict[tuple[int, str], list[Any]], assessors: dict[str, Assessor]
) -> tuple[int, int]:
    """Returns how many grades were stored, and how many tasks had another before."""
    keys = list(grouped)
    pairs = find_pairs(keys)
    insert(Pair, ["topic", "record"], [key for key in keys if key not in pairs], campaign=campaign.id)
    pairs = find_pairs(keys)
    revisions = dict(campaign.topics.filter(id__in={topic for topic, _ in keys}).values_list("id", "revision"))
    history = Judgment.objects.filter(pair__in=pairs.values())
    known = set(history.values_list("pair", "assessor", "task__round", "task__rendition", "grade"))
    fresh = [
        (task, revisions[key[0]], row)
        for key, rows in grouped.items()
        for row in rows
        if (*(task := (pairs[key], assessors[row.assessor].id, row.round, row.rendition)), row.grade) not in known
    ]
    if not fresh:
        return 0, 0

    def held() -> dict[tuple[Any, ...], int]:
        tasks = Task.objects.filter(pair__in=pairs.values()).values_list("pair", "assessor", "round", "rendition", "id")
        return {task[:4]: task[4] for task in tasks}

    tasks = held()
    missing = {task: _precedence(row) for task, _, row in fresh if task not in tasks}
    names = ["pair", "assessor", "round", "rendition", "precedence"]
    insert(Task, names, [(*task, precedence) for task, precedence in missing.items()], state=Task.State.GRADED)
    tasks = held()
    now = timezone.now()
    stamp = connection.ops.adapt_datetimefield_value
    insert(
        Judgment,
        ["task", "pair", "assessor", "revision", "grade", "note", "seconds", "created_at"],
        [
            (tasks[task], *task[:2], revision, row.grade, row.note, row.seconds, stamp(row.time or now))
            for task, revision, row in fresh
        ],
        kind=Judgment.Kind.GRADE,
        imported=True,
        sequence=int(now.timestamp() * 1000),
    )
    latest = Judgment.objects.filter(pair=OuterRef("pair"), assessor=OuterRef("assessor"), task=OuterRef("id"))
    touched = Task.objects.filter(id__in={tasks[task] for task, _, _ in fresh})
    touched.update(state=Task.State.GRADED, judgment=Subquery(latest.order_by("-id").values("id")[:1]))
    count_batches(touched.values_list("batch", flat=True))
    graded_before = {old[:4] for old in known if old[4] is not None}
    return len(fresh), len(graded_before.intersection(task for task, _, _ in fresh))


def _precedence(row: Any) -> int:
    # By lot, so that the file imported first does not win every disagreement.
    drawn = Task.IMPORTED_PRECEDENCE + lot(row.topic, row.record, row.assessor)
    return drawn if row.precedence is None else int(row.precedence)
