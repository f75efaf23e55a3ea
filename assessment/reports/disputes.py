"""Pairs on which assessors disagree."""

from django.db.models import F, Max, Min

from assessment.models import Campaign, Judgment, Pair, Task


def unsettled(campaign: Campaign) -> list[int]:
    """Primary keys: the widest disagreement first, and topic by topic within one width."""
    tasks = Task.objects.counted().filter(assessor__campaign=campaign).values("pair")
    spreads = tasks.annotate(width=Max("judgment__grade") - Min("judgment__grade"), topic=Min("pair__topic"))
    settled = set(campaign.pairs.adjudicated().values_list("id", flat=True))
    disputed = spreads.filter(width__gt=0).order_by(F("width").desc(), "topic", "pair").values_list("pair", flat=True)
    return [pair for pair in disputed if pair not in settled]


def grades_of(pair: Pair) -> list[Judgment]:
    tasks = pair.tasks.filter(id__in=Task.objects.counted().filter(pair=pair)).values("judgment")
    return list(Judgment.objects.filter(id__in=tasks).select_related("assessor").order_by("-grade", "assessor__name"))


def last_settled(campaign: Campaign) -> list[Pair]:
    return list(campaign.pairs.adjudicated().select_related("settled", "topic").order_by("-settled")[:10])
