"""Creating a campaign and changing its settings."""

import itertools
import re
from collections.abc import Sequence
from typing import Any

from django.db import IntegrityError, transaction

from assessment.models import Campaign, Judgment
from assessment.workflows.planning import plan
from assessment.workflows.rounds import clear_rounds
from assessment.workflows.transactions import importing, writing
from pooling.errors import InputError, quote, some
from pooling.formats.values import clean_text
from pooling.scales import Level, make_scale

DEPTH_LIMIT = 10_000
JUDGMENTS_LIMIT = 20
ROUND_LIMIT = 1000
ROUND_SETTINGS = {"practice_size", "common_size", "repeat_size", "shared_language", "common_translated"}


def find_campaign(slug: str) -> Campaign:
    if campaign := Campaign.objects.filter(slug=clean_text(slug)).first():
        return campaign
    known = Campaign.objects.values_list("slug", flat=True)
    hint = f"There is {some(known)}." if known else "Make one with create_campaign."
    raise InputError(f"There is no campaign {quote(slug)}. {hint}")


def create_campaign(slug: str, languages: Sequence[str], scale: Sequence[Level] = (), **settings: Any) -> Campaign:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,49}", slug):
        raise InputError(f"{quote(slug)} cannot be part of an address. Use up to 50 letters, digits, - and _.")
    levels = [list(level) for level in scale or make_scale()]
    campaign = Campaign(slug=slug, languages=list(languages), levels=levels, **({"name": slug} | settings))
    check_settings(campaign)
    try:
        with transaction.atomic():
            campaign.save()
    except IntegrityError:
        raise InputError(f"The campaign {quote(slug)} exists already.") from None
    return campaign


def configure(campaign: Campaign, **settings: Any) -> None:
    changed = {name: value for name, value in settings.items() if getattr(campaign, name) != value}
    grades = campaign.grades
    for name, value in changed.items():
        setattr(campaign, name, value)
    check_settings(campaign)
    with writing(campaign.id):
        if campaign.grades != grades and Judgment.objects.filter(pair__campaign=campaign).exists():
            raise InputError("There are judgments already, so the scale can change only its wording.")
        campaign.save(update_fields=list(changed))
    what = "a change of who judges what"
    if (
        changed.keys() & {"judgments_per_pair", "double_share", *ROUND_SETTINGS}
        or campaign.unfinished_imports.filter(what=what).exists()
    ):
        with importing(campaign, what):
            if changed.keys() & ROUND_SETTINGS:
                clear_rounds(campaign)
            plan(campaign)


def check_settings(campaign: Campaign) -> None:
    if not campaign.name:
        raise InputError("A campaign's name cannot be empty.")
    if not 1 <= campaign.depth <= DEPTH_LIMIT:
        raise InputError(f"The depth must be from 1 to {DEPTH_LIMIT:,}, not {campaign.depth}.")
    if not 1 <= campaign.judgments_per_pair <= JUDGMENTS_LIMIT:
        raise InputError(f"Judgments per pair must be from 1 to {JUDGMENTS_LIMIT}.")
    if not 0 <= campaign.double_share <= 1:
        raise InputError("The share judged twice must be from 0 to 1, for example 0.1.")
    if not all(
        0 <= size <= ROUND_LIMIT for size in (campaign.practice_size, campaign.common_size, campaign.repeat_size)
    ):
        raise InputError(f"The practice round, the common set and the repeat set can have 0 to {ROUND_LIMIT:,} pairs.")


def free_slug(stem: str) -> str:
    slugs = (stem if number == 1 else f"{stem}-{number}" for number in itertools.count(1))
    return next(slug for slug in slugs if not Campaign.objects.filter(slug=slug).exists())
