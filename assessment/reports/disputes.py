"""Pairs on which assessors disagree."""

from django.db.models import BigIntegerField, Max, Min
from django.db.models.functions import Coalesce

from assessment.models import Campaign, Judgment, Pair, Task


def unsettled(campaign: Campaign) -> list[int]:
    """Primary keys: the widest disagreement first, and topic by topic within one width."""
    # A publication's ids are one matter, which goes by the pair that is judged for them all.
    tasks = Task.objects.counted().filter(assessor__campaign=campaign).values(matter=Coalesce("pair__same_as", "pair"))
    spreads = tasks.annotate(width=Max("judgment__grade") - Min("judgment__grade"), topic=Min("pair__topic"))
    settled = set(
        campaign.pairs.adjudicated().values_list(Coalesce("same_as", "id", output_field=BigIntegerField()), flat=True)
    )
    disputed = spreads.filter(width__gt=0).order_by("-width", "topic", "matter").values_list("matter", flat=True)
    return [pair for pair in disputed if pair not in settled]


def grades_of(pair: Pair) -> list[Judgment]:
    tasks = Task.objects.counted().filter(pair__in=pair.with_repeats()).values("judgment")
    return list(Judgment.objects.filter(id__in=tasks).select_related("assessor").order_by("-grade", "assessor__name"))


def last_settled(campaign: Campaign) -> list[Pair]:
    return list(campaign.pairs.adjudicated().select_related("settled", "topic").order_by("-settled")[:10])
