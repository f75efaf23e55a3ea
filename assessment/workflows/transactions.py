"""How writes take turns."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from assessment.models import Campaign, Import

# SQLite makes a waiting writer sleep and try again. Threads that queue here wake the moment it is their turn.
_SQLITE_WRITER = threading.RLock()


@contextmanager
def writing(campaign_id: int) -> Iterator[None]:
    """A transaction that is the campaign's only writer, so that what it reads stays true until it ends.

    SQLite has one writer anyway. Holding PostgreSQL to the same rule gives both one behaviour, and no
    deadlock; a judgment holds the lock for about a millisecond.
    """
    on_postgres = connection.vendor == "postgresql"
    with nullcontext() if on_postgres else _SQLITE_WRITER, transaction.atomic():
        if on_postgres:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [campaign_id])
        yield


@contextmanager
def importing(campaign: Campaign, what: str) -> Iterator[None]:
    """Leaves a mark if the writes inside do not all finish. Doing the same again clears it."""
    Import.objects.create(campaign=campaign, what=what)
    yield
    Import.objects.filter(campaign=campaign, what=what).delete()
