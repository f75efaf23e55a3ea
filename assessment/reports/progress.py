"""How far a campaign is, and what holds it up."""

from functools import cached_property

import pandas as pd
from django.db.models import Count, Exists, Max, OuterRef, Q, Sum
from django.db.models.functions import Coalesce

from assessment.models import Campaign, Judgment, Task
from assessment.models.tasks import ADJUDICATED
from assessment.reports.grades import frame
from assessment.reports.spending import spending
from pooling import languages
from pooling.errors import count
from pooling.pools import PAIRS_PER_HOUR

_COUNTS = ["pairs", "judged", "open_tasks"]
JUDGED = Q(Exists(Task.objects.counted().filter(pair=Coalesce(OuterRef("same_as"), OuterRef("id"))))) | ADJUDICATED


class Progress:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.readers = campaign.readers()

    @cached_property
    def cells(self) -> pd.DataFrame:
        """By topic and language: pooled pairs, those with a person's grade, and tasks still to do."""
        pairs = self.campaign.pairs.pooled().values("topic", "language")
        pairs = pairs.annotate(n=Count("*"), judged=Count("id", filter=JUDGED))
        cells = frame(pairs, topic="topic", language="language", pairs="n", judged="judged")
        batches = self.campaign.batches.values_list("topic", "language").annotate(Sum("remaining"))
        left = {(topic, language): tasks for topic, language, tasks in batches}
        personal = Task.objects.personal().filter(assessor__campaign=self.campaign)
        for topic, language, tasks in personal.values_list("pair__topic", "pair__language").annotate(Count("id")):
            left[topic, language] = left.get((topic, language), 0) + tasks
        cells["open_tasks"] = [left.get(key, 0) for key in zip(cells["topic"], cells["language"], strict=True)]
        return cells.astype(dict.fromkeys(_COUNTS, int))

    @property
    def totals(self) -> dict[str, int]:
        return {name: int(self.cells[name].sum()) for name in _COUNTS}

    def by_language(self) -> pd.DataFrame:
        """The language is empty for pairs whose record is missing."""
        table = self.cells.groupby("language")[_COUNTS].sum().sort_values("pairs", ascending=False).reset_index()
        table["hours_left"] = (table["open_tasks"] / PAIRS_PER_HOUR).round(1)
        table["readers"] = [self.readers[code] for code in table["language"]]
        return table

    def by_topic(self) -> pd.DataFrame:
        topics = list(self.campaign.topics.all())
        table = self.cells.groupby("topic")[_COUNTS].sum().reindex([topic.id for topic in topics], fill_value=0)
        table.insert(
            0, "query", [topic.queries[languages.first_of(self.campaign.languages, topic.queries)] for topic in topics]
        )
        table.insert(0, "topic", [topic.key for topic in topics])
        return table.reset_index(drop=True)

    def by_assessor(self) -> pd.DataFrame:
        standing = Task.objects.graded().filter(assessor__campaign=self.campaign)
        grades = dict(standing.values_list("assessor").annotate(n=Count("*")))
        # Time was spent also on what was skipped, corrected or made stale since.
        answers = Judgment.objects.filter(assessor__campaign=self.campaign).values("assessor")
        work = {row["assessor"]: row for row in answers.annotate(time=Sum("seconds"), last=Max("created_at"))}
        rows = []
        for assessor in self.campaign.assessors.all():
            own = work.get(assessor.id)
            hours = round(own["time"] / 3600, 1) if own and own["time"] is not None else None
            last = f"{own['last']:%Y-%m-%d %H:%M}" if own else ""
            rows.append(
                (
                    assessor.name,
                    ",".join(assessor.languages),
                    assessor.is_model,
                    grades.get(assessor.id, 0),
                    hours,
                    last,
                )
            )
        return pd.DataFrame(rows, columns=["assessor", "languages", "by_model", "grades", "hours", "last_answer"])

    def summary(self) -> list[str]:
        table, totals = self.by_language(), self.totals
        split = ", ".join(
            f"{row.pairs:,} {languages.name(str(row.language))}" for row in table.itertuples() if row.language
        )
        lines = [f"The pool has {count(totals['pairs'], 'pair')}, {totals['judged']:,} of them judged."]
        if split:
            lines.append(f"Pairs by the record's language: {split}.")
        missing = self.cells[self.cells["language"] == ""]
        work = (
            totals["open_tasks"] + int((missing["pairs"] - missing["judged"]).sum()) * self.campaign.judgments_per_pair
        )
        lines.append(
            f"Work to expect: {count(work, 'judgment')}, "
            f"about {work / PAIRS_PER_HOUR:,.1f} hours at {PAIRS_PER_HOUR} an hour."
        )
        return lines + spending(self.campaign) + self.obstacles()

    def obstacles(self) -> list[str]:
        """In words, whatever keeps pooled pairs from being judged."""
        lines = [
            f"Unfinished: {mark.what}, begun {mark.started_at:%Y-%m-%d %H:%M} UTC. If it was interrupted, repeat it."
            for mark in self.campaign.unfinished_imports.all()
        ]
        wanted = self.campaign.judgments_per_pair
        for row in self.by_language().to_dict("records"):
            code, waiting = row["language"], row["pairs"] - row["judged"]
            if not code:
                if waiting:
                    records = self.campaign.pairs.pooled().filter(language="").values("record").distinct().count()
                    lines.append(
                        f"Missing: {count(records, 'record')}. "
                        f"Until they are imported, {count(waiting, 'pair')} cannot be judged."
                    )
            elif code == languages.UNKNOWN and waiting:
                lines.append(f"Waiting for their records' language to be set: {count(waiting, 'pair')}.")
            elif row["open_tasks"] and row["readers"] < wanted:
                who = (
                    f"Only {row['readers']} of the {wanted} assessors needed can read"
                    if row["readers"]
                    else "Nobody reads"
                )
                lines.append(f"{who} {languages.name(code)} yet: {count(row['open_tasks'], 'task')} will wait.")
        return lines + self._handed_back()

    def _handed_back(self) -> list[str]:
        assessors = list(self.campaign.assessors.working())
        returned = {topic for assessor in assessors for topic in assessor.handed_back}
        stuck = self.campaign.batches.filter(topic__in=returned, remaining__gt=0).order_by("topic", "language")
        lines = []
        rows = stuck.values_list("topic", "topic__key", "language").annotate(Sum("remaining"), Max("slot"))
        for topic, key, code, tasks, last_slot in rows:
            willing = sum(code in assessor.languages and topic not in assessor.handed_back for assessor in assessors)
            if willing < min(self.readers[code], last_slot + 1):
                lines.append(
                    f"Topic {key} was handed back: {count(tasks, 'task')} "
                    f"will wait for another reader of {languages.name(code)}."
                )
        return lines


def provisional(campaign: Campaign) -> list[str]:
    """What every result has to say while pooled pairs are open."""
    unjudged = campaign.pairs.pooled().filter(~JUDGED).count()
    return [f"Provisional: no grade yet for {count(unjudged, 'pooled pair')}."] if unjudged else []
