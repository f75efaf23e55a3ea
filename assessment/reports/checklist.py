"""The steps from an empty campaign to an open one."""

from typing import NamedTuple

from assessment.models import Campaign, Duplicate
from pooling import languages
from pooling.errors import count


class Step(NamedTuple):
    page: str
    title: str
    done: bool
    state: str  # What there is, or what to do.


def checklist(campaign: Campaign) -> list[Step]:
    topics, runs, records = campaign.topics.count(), campaign.runs.count(), campaign.records.count()
    pooled = campaign.pairs.pooled()
    pairs, missing = pooled.count(), pooled.filter(language="").count()
    late = campaign.runs.filter(pooled=False).count()
    readers = campaign.readers()
    needed = set(campaign.batches.filter(remaining__gt=0).values_list("language", flat=True)) - {languages.UNKNOWN}
    unread = ", ".join(sorted(languages.name(code) for code in needed if not readers[code]))
    from_solr = campaign.systems.filter(is_original=True).exists()

    held = f"{count(records, 'record')}." if records else "Upload what assessors will read."
    held += f" Missing for {count(missing, 'pooled pair')}." if missing else ""
    pool = f"{count(pairs, 'pair')}." if pairs else "Choose a depth, after seeing what each would cost."
    pool += f" Not pooled yet: {count(late, 'run')}." if late and pairs else ""
    proposed = campaign.duplicates.filter(state=Duplicate.State.PROPOSED).count()
    pool += f" To confirm: {count(proposed, 'possible duplicate')}." if proposed else ""
    team = f"{count(campaign.assessors.working().count(), 'assessor')}." if readers else "Invite the assessors."
    team += f" Nobody reads {unread}." if unread else ""
    states: dict[str, str] = {
        Campaign.State.SETUP: "Assessors get records once you open the campaign.",
        Campaign.State.OPEN: "Assessors can judge.",
        Campaign.State.CLOSED: "The campaign is closed.",
    }
    named = ", ".join(map(languages.name, campaign.languages))
    return [
        Step(
            "settings",
            "Campaign",
            True,
            f"{named}; {len(campaign.levels)} grades; {'' if campaign.guidelines else 'no '}guidelines.",
        ),
        Step(
            "topics",
            "Topics",
            bool(topics),
            f"{count(topics, 'topic')}." if topics else "Upload the queries and descriptions.",
        ),
        Step(
            "runs",
            "Runs",
            bool(runs or pairs),
            f"{count(runs, 'run')}." if runs or pairs else "Upload run files, or harvest from a search engine.",
        ),
        Step("records", "Records", bool(records or from_solr) and not missing, held),
        Step("pool", "Pool", bool(pairs) and not late, pool),
        Step("people", "People", bool(readers) and not unread, team),
        Step("finish", "Open", campaign.state != Campaign.State.SETUP, states[campaign.state]),
    ]
