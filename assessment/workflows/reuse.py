"""Taking over the judgments of an earlier campaign."""

from assessment.models import Campaign
from assessment.reports import grades
from assessment.workflows.imported_judgments import store_judgments
from pooling.errors import InputError, count, some


def reuse_judgments(campaign: Campaign, earlier: Campaign) -> list[str]:
    """Its final grades, for the topics that have the same id and the same wording in both."""
    if earlier.id == campaign.id or earlier.grades != campaign.grades:
        raise InputError(f"{earlier.slug} is not another campaign with the scale {campaign.grades}.")
    before = {topic.key: topic for topic in earlier.topics.all()}
    same: list[str] = []
    reworded: list[str] = []
    for topic in campaign.topics.filter(key__in=before):
        old = before[topic.key]
        both = [
            (own[code], other[code])
            for own, other in [(topic.queries, old.queries), (topic.descriptions, old.descriptions)]
            for code in own.keys() & other.keys()
        ]
        # An id alone proves nothing: every campaign has a topic 1.
        (same if both and all(a == b for a, b in both) else reworded).append(topic.key)
    final = grades.final(earlier)
    final = final[final["topic"].isin(same)][["topic", "record", "grade"]].astype(object)
    report = (
        [f"Left out, because their wording differs: {count(len(reworded), 'topic')}, {some(reworded)}."]
        if reworded
        else []
    )
    if final.empty:
        raise InputError(" ".join([f"{earlier.slug} has no grades for a topic of this campaign.", *report]))
    empty = dict.fromkeys(["seconds", "time", "precedence"])
    rows = final.assign(
        assessor=f"Qrels of {earlier.slug}", model=False, excluded=False, note="", round="main", rendition="", **empty
    )
    return store_judgments(campaign, [(earlier.slug, rows)], f"reuse of {earlier.slug}") + report
