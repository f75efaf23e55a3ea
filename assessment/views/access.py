"""Look-ups that also authorise. Someone without the role learns nothing, not even that the campaign exists."""

from collections.abc import Sequence
from typing import TypeVar, cast

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import translation

from assessment.models import Assessor, Campaign, sql

M = TypeVar("M", bound=Model)


def signed_in(request: HttpRequest) -> User:
    """For views behind `login_required`."""
    return cast(User, request.user)


def assessor_in(request: HttpRequest, slug: str) -> Assessor:
    campaign = sql.first(Campaign, "slug = %s", slug)
    assessor = campaign and sql.first(Assessor, "campaign_id = %s AND user_id = %s", campaign.id, request.user.pk)
    if not campaign or not assessor or assessor.status == Assessor.Status.REMOVED:
        raise Http404
    assessor.campaign = campaign
    speak(request, assessor.languages)
    return assessor


def campaign_led(request: HttpRequest, slug: str) -> Campaign:
    campaign = get_object_or_404(Campaign.objects.led_by(signed_in(request)), slug=slug)
    translation.activate("en")  # A lead's pages are not translated, and should not come out half so.
    return campaign


def one_of(objects: QuerySet[M], primary_key: object) -> M:
    """`objects` are already those of the campaign that the person may see."""
    text = str(primary_key)
    if not (text.isascii() and text.isdigit() and len(text) < 18 and (found := objects.filter(pk=text).first())):
        raise Http404
    return found


def speak(request: HttpRequest, languages: Sequence[str]) -> None:
    """Pages follow the person's own choice, else the first of their languages that Quadrel has."""
    offered = dict(settings.LANGUAGES)
    wishes = [request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, ""), *languages]
    if code := next((code for code in wishes if code in offered), None):
        translation.activate(code)
