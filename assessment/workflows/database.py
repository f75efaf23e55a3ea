"""Creating and migrating the database on first use."""

import logging

from django.conf import settings
from django.db import connection
from django.utils import timezone

from assessment.workflows.schema import migrate
from assessment.workflows.transactions import alone


def ensure_database() -> None:
    settings.QUADREL_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():  # type: ignore[attr-defined]
        # SQLite would make it readable by everyone, and it holds the sessions.
        (settings.QUADREL_HOME / connection.settings_dict["NAME"]).touch(mode=0o600)
    # Commands that start together must not both migrate, nor both switch SQLite's journal.
    with alone("migrate"):
        migrate(connection, _keep_a_copy)


def _keep_a_copy() -> None:
    """PostgreSQL has an administrator for this, and no folder that is known to have the room."""
    if connection.vendor == "sqlite":
        from assessment.workflows.backups import write_backup

        path = settings.QUADREL_HOME / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.zip"
        write_backup(path)
        logging.getLogger(__name__).info("The database is being upgraded. Its earlier state is kept in %s.", path)
