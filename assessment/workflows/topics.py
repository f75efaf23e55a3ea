"""Storing topics, and finding the stored ones that a file refers to."""

import re
from collections.abc import Collection, Sequence

from assessment.models import Campaign, Topic
from assessment.workflows.meanings import replan_topics, revise
from assessment.workflows.transactions import rehearsing
from pooling import languages, topics
from pooling.errors import InputError, count, quote, some
from pooling.formats.options import DEFAULTS, Options


def store_topics(
    campaign: Campaign, incoming: Sequence[topics.Topic], changes_meaning: bool = False, preview: bool = False
) -> list[str]:
    """Add topics and merge texts into known ones. A changed topic keeps its earlier wording as a revision."""
    if any(topic.source for topic in incoming):
        raise InputError(
            "With a column source_language these are translations. Import them as a query set (import_queries)."
        )
    parts = list(topics.PARTS.values())
    with rehearsing(campaign, preview):
        known = {topic.key: topic for topic in campaign.topics.all()}
        new = [topic for topic in incoming if topic.id not in known]
        if mute := [topic.id for topic in new if not topic.queries]:
            raise InputError(f"These topics are new and have no query: {some(mute)}. Import their queries first.")
        Topic.objects.bulk_create(
            Topic(campaign=campaign, key=topic.id, **{part: getattr(topic, part) for part in parts}) for topic in new
        )
        changed, reworded = [], []
        for topic in incoming:
            if stored := known.get(topic.id):
                before = {part: getattr(stored, part) for part in parts}
                after = {part: before[part] | getattr(topic, part) for part in parts}
                replaces = any(before[part].items() - after[part].items() for part in parts)
                if revise(stored, after, changes_meaning and replaces):
                    changed.append(stored.id)
                if replaces:
                    reworded.append(topic.id)
        replan_topics(campaign, changed if changes_meaning and not preview else [])

    codes = dict.fromkeys(code for topic in incoming for code in topic.queries)
    report = [f"{count(len(incoming), 'topic')} read: {len(new):,} new, {len(changed):,} changed."]
    for part in parts:
        found = [code for topic in incoming for code in getattr(topic, part)]
        if found:
            tally = ", ".join(f"{found.count(code):,} {languages.name(code)}" for code in dict.fromkeys(found))
            report.append(f"{part.capitalize()}: {tally}.")
    if reworded:
        fate = "are stale" if changes_meaning else "stand; if the meaning changed, say so with --changes-meaning"
        report.append(f"Text is replaced in {some(reworded)}, and kept as a revision. Earlier grades {fate}.")
    if foreign := [code for code in codes if code not in campaign.languages]:
        report.append(f"Kept, though not among the campaign's languages: queries in {', '.join(foreign)}.")
    return report


def topic_ids(campaign: Campaign, options: Options = DEFAULTS) -> dict[str, int]:
    """Primary keys by topic id, and by what `--topic-pattern` makes of it: the pattern joins both sides."""
    known = dict(campaign.topics.values_list("key", "id"))
    if not known:
        raise InputError(f"The campaign {quote(campaign.slug)} has no topics yet. Import them first.")
    joined: dict[str, int] = {}
    for key, topic_id in known.items() if options.topic_pattern else ():
        match = re.search(options.topic_pattern, key)
        if match and match[1] and joined.setdefault(match[1], topic_id) != topic_id:
            raise InputError(f"--topic-pattern gives several of the campaign's topics the id {quote(match[1])}.")
    return known | joined


def unknown_topics(named: Collection[str], known: Collection[str], file: str) -> list[str]:
    """The topics that the campaign lacks. If that is all of them, the ids are spelled differently."""
    unknown = [topic for topic in named if topic not in known]
    if len(unknown) == len(named):
        raise InputError(
            f"No topic id matches: the file has {some(named, 2)}, the campaign {some(known, 2)}. To join them, give "
            r"--topic-pattern, such as '(\d+)$', whose first group is the id on both sides.",
            file,
        )
    return unknown
