"""Creating and migrating the database on first use."""

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def ensure_database() -> None:
    settings.QUADREL_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    if connection.vendor == "sqlite" and not connection.is_in_memory_db():  # type: ignore[attr-defined]
        # SQLite would make it readable by everyone, and it holds the sessions.
        (settings.QUADREL_HOME / connection.settings_dict["NAME"]).touch(mode=0o600)
    # Commands that start together must not both migrate, nor both switch SQLite's journal.
    with (settings.QUADREL_HOME / "migrate.lock").open("w") as lock:
        locks.lock(lock, locks.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
