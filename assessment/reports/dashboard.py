"""How the work is going: pace, outlook, and trouble in words."""

import math
from datetime import date, datetime, timedelta
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from django.db.models import Count

from assessment.models import Campaign, Task
from assessment.reports.agreement import comparable
from assessment.reports.grades import on_originals, standing
from assessment.reports.progress import Progress
from pooling import languages
from pooling.errors import count, some
from pooling.statistics import trouble
from pooling.statistics.agreement import Comparison

RECENT = timedelta(days=7)
STALLED_AFTER = timedelta(days=3)


class Dashboard:
    def __init__(self, campaign: Campaign, now: datetime) -> None:
        self.campaign, self.now = campaign, now
        self.progress = Progress(campaign)
        self.assessors = list(campaign.assessors.all())
        self.grades = standing(campaign, seconds="judgment__seconds", time="judgment__created_at")
        # Imported grades say nothing about how fast this campaign moves.
        at_work = [assessor.name for assessor in self.assessors if assessor.languages]
        made_here = self.grades[self.grades["assessor"].isin(at_work)]
        self.made_here = made_here.assign(time=pd.to_datetime(made_here["time"], utc=True, format="ISO8601"))

    @cached_property
    def by_language(self) -> list[dict[str, Any]]:
        """With the day on which each language ends, at the pace of the last week."""
        rows: list[Any] = self.progress.by_language().to_dict("records")
        for row in rows:
            times = self.made_here.loc[self.made_here["language"] == row["language"], "time"]
            recent = int((times > self.now - RECENT).sum())
            row["finish"] = None
            if recent and row["open_tasks"]:
                days = max(min(self.now - times.min(), RECENT) / timedelta(days=1), 1)
                needed = math.ceil(row["open_tasks"] / (recent / days))
                row["finish"] = date.fromordinal(min(self.now.toordinal() + needed, date.max.toordinal()))
            # A language without any grade has been idle since the campaign's first.
            row["idle"] = self.now - (times.max() if len(times) else self.made_here["time"].min())
        return rows

    def by_assessor(self) -> list[dict[str, Any]]:
        rows: list[Any] = self.progress.by_assessor().to_dict("records")
        pace = self.grades.astype({"seconds": float}).groupby("assessor")["seconds"].median()
        spread = self.grades.groupby(["assessor", "grade"]).size()
        for row, assessor in zip(rows, self.assessors, strict=False):
            name = row["assessor"]
            row["pace"] = pace.get(name)
            row["spread"] = [
                100 * spread.get((name, grade), 0) / row["grades"] if row["grades"] else None
                for grade in self.campaign.grades
            ]
            row["state"] = "excluded" if assessor.excluded else "" if assessor.status == "active" else assessor.status
        return rows

    def grid(self) -> list[dict[str, Any]]:
        """Each topic's `(judged, pairs)` per language, in the order of `by_language`."""
        cells = {(row.topic, row.language): (row.judged, row.pairs) for row in self.progress.cells.itertuples()}
        codes = [row["language"] for row in self.by_language]
        rows: list[Any] = self.progress.by_topic().to_dict("records")
        for row, topic_id in zip(rows, self.campaign.topics.values_list("id", flat=True), strict=False):
            row["cells"] = [cells.get((topic_id, code)) for code in codes]
        return rows

    def chart(self) -> dict[str, Any] | None:
        """Grades so far against time, a line per language, in a box of 600 by 160."""
        if len(self.made_here) < 2:
            return None
        start = self.made_here["time"].min()
        span = max((self.now - start).total_seconds(), 60)
        seconds = (self.made_here["time"] - start).dt.total_seconds()
        by_language = {
            code: np.sort(own.to_numpy()) for code, own in seconds.groupby(self.made_here["language"]) if code
        }
        top, steps = max(map(len, by_language.values()), default=1), np.linspace(0, 1, 121)
        lines = [
            (
                code,
                " ".join(
                    f"{600 * x:.0f},{160 - 160 * y / top:.1f}"
                    for x, y in zip(steps, np.searchsorted(own, steps * span, "right"), strict=True)
                ),
            )
            for code, own in by_language.items()
        ]
        return {"lines": lines, "top": top, "start": f"{start:%Y-%m-%d %H:%M}", "end": f"{self.now:%Y-%m-%d %H:%M}"}

    def alerts(self) -> list[str]:
        people = self.grades[~(self.grades["by_model"] | self.grades["excluded"])]
        lines = [
            f"{name} takes {own:.0f} seconds a record, and the others {rest:.0f}. Check that they read the abstracts."
            for name, own, rest in trouble.far_faster(people)
        ]
        comparison = Comparison(comparable(people), self.campaign.grades, self.campaign.threshold)
        for found in trouble.out_of_line(comparison):
            leaning = (
                f" They grade {'higher' if found.lean > 0 else 'lower'} than the others."
                if abs(found.lean) >= 0.25
                else ""
            )
            if found.other:
                lines.append(
                    f"{found.name} and {found.other} hardly agree: kappa {found.kappa:.2f} "
                    f"on {found.pairs:,} shared pairs. Go over the guidelines with them."
                )
            else:
                lines.append(
                    f"{found.name} is out of line: kappa {found.kappa:.2f} with the others "
                    f"on {found.pairs:,} shared pairs, "
                    f"where the others reach {found.rest:.2f} among themselves.{leaning}"
                )
        for row in self.by_language if self.campaign.state == Campaign.State.OPEN else ():
            if row["open_tasks"] and row["readers"] and row["idle"] >= STALLED_AFTER:
                lines.append(
                    f"{languages.name(row['language'])} has stalled: no grade for {row['idle'].days} days, "
                    f"and {count(row['open_tasks'], 'task')} still open."
                )
        barren, saturated = trouble.lopsided_topics(on_originals(people), self.campaign.threshold)
        if barren:
            lines.append(
                f"Hardly anything is relevant so far for {some(barren, 10)}. The description may be too narrow."
            )
        if saturated:
            lines.append(
                f"Nearly everything is relevant so far for {some(saturated, 10)}. "
                "Such a topic cannot tell systems apart."
            )
        return lines + self._short_rounds() + self._held_up()

    def _held_up(self) -> list[str]:
        personal = Task.objects.personal().filter(assessor__campaign=self.campaign)
        absent = personal.filter(assessor__user=None).values_list("assessor__name").annotate(Count("id"))
        lines = [
            f"{name} has not joined yet, and holds {count(tasks, 'task')}. Pausing them frees those pairs."
            for name, tasks in absent
        ]
        if later := personal.filter(not_before__gt=self.now.timestamp(), not_before__lt=Task.NOT_YET).count():
            lines.append(f"Due within a day: {count(later, 'second sighting')} of the repeat set.")
        return lines

    def _short_rounds(self) -> list[str]:
        campaign, shared = self.campaign, languages.name(self.campaign.shared_language)
        working = list(campaign.assessors.working())
        lines = []
        if campaign.common_size and (size := campaign.pairs.filter(common=True).count()) < campaign.common_size:
            kind = f"a machine translation into {shared}" if campaign.common_translated else f"their text in {shared}"
            lines.append(
                f"The common set has {size} of {campaign.common_size} pairs, since no more records have {kind}."
            )
        strangers = [own.name for own in working if campaign.shared_language not in own.languages]
        if strangers and (campaign.common_size or campaign.repeat_size):
            lines.append(f"No common or repeat set for those who do not read {shared}: {some(strangers)}.")
        short = [
            own.name
            for own in (working if campaign.repeat_size else ())
            if own.name not in strangers and own.tasks.filter(round="repeat").count() < campaign.repeat_size
        ]
        if short:
            lines.append(
                f"The repeat set of {some(short)} is short: "
                f"too few of their records have a machine translation into {shared}."
            )
        return lines
