"""Addresses to give to people."""

from django.conf import settings
from django.http import HttpRequest

_LAST_SERVED = settings.QUADREL_HOME / "address"


def remember(address: str) -> None:
    """So that a command's links lead to the port that the server really took."""
    _LAST_SERVED.write_text(address)


def site(request: HttpRequest | None = None) -> str:
    if settings.QUADREL_URL:
        return str(settings.QUADREL_URL)
    if request:
        return request.build_absolute_uri("/").rstrip("/")
    return _LAST_SERVED.read_text() if _LAST_SERVED.exists() else "http://127.0.0.1:8000"


def invitation(token: str, request: HttpRequest | None = None) -> str:
    return f"{site(request)}/join/{token}/"
