"""How writes take turns."""

import threading
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress

from django.conf import settings
from django.core.files import locks
from django.db import Error, connection, transaction

from assessment.models import Campaign, Import, sql

# SQLite makes a waiting writer sleep and try again. Threads that queue here wake the moment it is their turn.
_SQLITE_WRITER = threading.RLock()


@contextmanager
def writing(campaign_id: int = 0) -> Iterator[None]:
    """A transaction that is the campaign's only writer, so that what it reads stays true until it ends.

    SQLite has one writer anyway. Holding PostgreSQL to the same rule gives both one behaviour, and no
    deadlock; a judgment holds the lock for about a millisecond. Accounts, which belong to no campaign, share 0.
    """
    if connection.vendor == "postgresql":
        with transaction.atomic():
            sql.rows("SELECT pg_advisory_xact_lock(%s)", campaign_id)
            yield
    else:
        with _SQLITE_WRITER, ExitStack() as inside:
            # A turnstile, held while waiting. Else an import, which asks again at once, would win every turn.
            with nullcontext() if connection.in_atomic_block else alone("writer"):
                inside.enter_context(transaction.atomic())
            yield


@contextmanager
def alone(name: str) -> Iterator[None]:
    """One process at a time, over all servers of this database. The lock ends with a process that dies."""
    if connection.vendor == "postgresql":
        key = -zlib.crc32(name.encode())  # Campaigns have the positive ones.
        sql.rows("SELECT pg_advisory_lock(%s)", key)
        try:
            yield
        finally:
            with suppress(Error):  # A lost connection has taken the lock with it.
                sql.rows("SELECT pg_advisory_unlock(%s)", key)
    else:
        with (settings.QUADREL_HOME / f"{name}.lock").open("ab") as file:
            locks.lock(file, locks.LOCK_EX)
            yield


@contextmanager
def rehearsing(campaign: Campaign, preview: bool) -> Iterator[None]:
    """`writing`; but for a preview, what is written is taken back. Only for short work."""
    with writing(campaign.id):
        yield
        if preview:
            transaction.set_rollback(True)


@contextmanager
def importing(campaign: Campaign, what: str) -> Iterator[None]:
    """Leaves a mark if the writes inside do not all finish. Doing the same again clears it."""
    Import.objects.create(campaign=campaign, what=what)
    yield
    Import.objects.filter(campaign=campaign, what=what).delete()
