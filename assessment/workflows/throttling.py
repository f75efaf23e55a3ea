"""Slowing down the guessing of passwords.

Attempts count against the name, never the address, which a whole institute shares. A browser that has signed in
under the name before has a count of its own, so that a guesser cannot lock the person out either.
"""

import secrets
from datetime import timedelta

from django.core import signing
from django.utils import timezone
from django.utils.crypto import salted_hmac

from assessment.models import SignInAttempt
from assessment.workflows.transactions import writing
from pooling.pools import lot

ATTEMPTS = 10
WINDOW = timedelta(minutes=15)


def cookie_for(name: str) -> str:
    """One for each name, since people share computers."""
    return f"device-{lot(name):x}"


def device_mark(name: str) -> str:
    """For the browser to keep, once it has signed in."""
    return signing.Signer(salt=f"device of {name}").sign(secrets.token_urlsafe(12))


def _key(name: str, mark: str) -> str:
    try:
        device = signing.Signer(salt=f"device of {name}").unsign(mark)
    except signing.BadSignature:
        device = ""
    # Keyed, because people type their password into the name's field.
    return salted_hmac("attempt", f"{device} {name}", algorithm="sha256").hexdigest()


def may_try(name: str, mark: str) -> bool:
    """Counts the attempt before the password is checked, so that attempts at the same moment count too."""
    key = _key(name, mark)
    with writing():
        SignInAttempt.objects.filter(made_at__lt=timezone.now() - WINDOW).delete()
        if SignInAttempt.objects.filter(key=key).count() >= ATTEMPTS:
            return False
        SignInAttempt.objects.create(key=key)
    return True


def forget_attempts(name: str, mark: str) -> None:
    SignInAttempt.objects.filter(key=_key(name, mark)).delete()
