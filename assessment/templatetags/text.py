"""Filters and tags that every template has."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.translation import get_language, gettext, gettext_noop

from assessment.models import Assessor, Campaign, Judgment, Topic
from assessment.reports.cards import ShownTopic, topic_panel
from pooling import languages
from pooling.pools import PAIRS_PER_HOUR

register = template.Library()

# The default scales' wording, named here so that it is found for translation.
gettext_noop("Not relevant"), gettext_noop("Marginally relevant"), gettext_noop("Partially relevant")
gettext_noop("Relevant"), gettext_noop("Highly relevant")
gettext_noop("It does not meet the need"), gettext_noop("It only touches on the need")
gettext_noop("It meets part of the need, or there is doubt that it covers all of it")
gettext_noop("The record as shown meets the information need")


@register.filter
@lru_cache(maxsize=512)
def lang(code: str) -> SafeString:
    """The attributes of every element that holds a user's text."""
    return format_html('lang="{}" dir="{}"', code, languages.direction(code))


@register.filter
def language_name(code: str) -> str:
    return languages.name(code, get_language())


@register.filter
def language_names(codes: Sequence[str] | str) -> str:
    return ", ".join(map(language_name, filter(None, codes.split(",")) if isinstance(codes, str) else codes))


@register.filter
def wording(text: str) -> str:
    """A scale's label or meaning, translated if it is one of the default ones."""
    return text and gettext(text)


@register.filter
def answer_label(answer: Judgment, campaign: Campaign) -> str:
    if answer.grade is not None:
        return wording(next(level.label for level in campaign.scale if level.grade == answer.grade))
    flags: dict[str, str] = {
        Judgment.Flag.WRONG_LANGUAGE: gettext("Wrong language"),
        Judgment.Flag.BROKEN: gettext("Broken record"),
        Judgment.Flag.UNDECIDED: gettext("Cannot decide"),
    }
    return flags.get(answer.flag) or gettext("Skipped")


@register.filter
def duration(tasks: int, seconds_each: float | None) -> str:
    hours, minutes = divmod(
        math.ceil(tasks * (3600 / PAIRS_PER_HOUR if seconds_each is None else seconds_each) / 60), 60
    )
    return f"{hours} h {minutes} min" if hours else f"{minutes} min"


@register.filter
def figure(value: float | None, digits: int = 0) -> str:
    return "–" if value is None or math.isnan(value) else f"{value:,.{digits}f}"


@register.filter
def band(value: float) -> str:
    from pooling.statistics import agreement

    return agreement.band(value)


@register.filter
def beside(first: Sequence[Any], second: Sequence[Any]) -> list[tuple[Any, Any]]:
    return [(item, second[i] if i < len(second) else "") for i, item in enumerate(first)]


@register.simple_tag
def query_for(topic: Topic, reader: Assessor | Campaign) -> SafeString:
    code = languages.first_of(reader.languages, topic.queries)
    return format_html("<span {}>{}</span>", lang(code), topic.queries[code])


@register.simple_tag
def topic_for(topic: ShownTopic | Topic, assessor: Assessor) -> SafeString:
    if isinstance(topic, Topic):  # A row is equal to itself under any wording, so it cannot key the cache.
        topic = ShownTopic(topic.id, topic.key, topic.revision, topic.queries, topic.descriptions, topic.narratives)
    return _topic_html(topic, (*assessor.languages, *assessor.campaign.languages), get_language())


@lru_cache(maxsize=256)
def _topic_html(topic: ShownTopic, order: tuple[str, ...], page_language: str) -> SafeString:
    return render_to_string("judging/topic.html", topic_panel(topic, order))
