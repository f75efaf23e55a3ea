"""Editing a topic, and what a change of its meaning does to earlier grades."""

import time
from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Exists, F, OuterRef

from assessment.models import Campaign, Revision, Task, Topic
from assessment.workflows.decisions import adjudicate
from assessment.workflows.duplicates import mark_repeats
from assessment.workflows.planning import plan
from assessment.workflows.tallies import count_tallies
from assessment.workflows.transactions import writing
from pooling.errors import InputError
from pooling.topics import PARTS

_STALE_TURN = 4 * 10**12  # After the rounds, and before any leased task.


def revise(topic: Topic, texts: dict[str, Any], changes_meaning: bool) -> bool:
    """Give the topic these texts, keeping the earlier ones. To be called inside `writing`; then plan."""
    before = {part: getattr(topic, part) for part in PARTS.values()}
    if texts == before:
        return False
    Revision.objects.create(topic=topic, revision=topic.revision, meaning_changed=changes_meaning, **before)
    stored = Topic.objects.filter(id=topic.id)
    stored.update(revision=topic.revision + 1, **texts)
    Campaign.objects.filter(id=topic.campaign_id).update(wording=F("wording") + 1)
    if changes_meaning:
        stored.update(meaning_since=topic.revision + 1)
        graded = Task.objects.graded().filter(pair__topic=topic).exclude(round=Task.Round.PRACTICE)
        stale = {"state": Task.State.STALE, "turn": _STALE_TURN + topic.id}
        # Two sightings stay a day apart the second time round, too.
        graded.filter(round=Task.Round.REPEAT).update(not_before=time.time() + Task.REPEAT_AFTER, **stale)
        graded.update(not_before=0, **stale)
    return True


def edit_topic(topic: Topic, revision: int, texts: dict[str, Any], changes_meaning: bool) -> bool:
    """`revision` is the one that the lead was looking at."""
    if not texts["queries"]:
        raise InputError("A topic needs a query in at least one language.")
    with writing(topic.campaign_id):
        topic.refresh_from_db()
        if topic.revision != revision:
            raise InputError("Someone changed this topic meanwhile. Open it again, and make your change there.")
        changed = revise(topic, texts, changes_meaning)
        replan_topics(topic.campaign, [topic.id] if changes_meaning else [])
    return changed


def accept_stale(topic: Topic, lead: User) -> int:
    """Let grades and adjudications stand under the new meaning, on the pairs that nobody has judged again."""
    with writing(topic.campaign_id):
        topic.refresh_from_db()
        untouched = topic.pairs.filter(~Exists(Task.objects.counted().filter(pair=OuterRef("id"))))
        for pair in untouched.filter(settled__revision__lt=topic.meaning_since).select_related("settled"):
            adjudicate(
                pair,
                lead,
                pair.settled.grade if pair.settled else None,
                topic.revision,
                "Accepted after a change of meaning",
            )
        accepted = Task.objects.acceptable().filter(pair__topic=topic).update(state=Task.State.GRADED)
        replan_topics(topic.campaign, [topic.id])
    return accepted


def replan_topics(campaign: Campaign, ids: Collection[int]) -> None:
    if ids:
        mark_repeats(campaign)
        plan(campaign, campaign.pairs.filter(topic__in=ids))
        count_tallies(campaign)
