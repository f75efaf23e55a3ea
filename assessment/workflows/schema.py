"""Bringing a database's tables up to this version."""

from collections.abc import Callable

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from pooling.errors import InputError


def migrate(database: BaseDatabaseWrapper, before_change: Callable[[], None] = lambda: None) -> None:
    """`before_change` is called if there are tables that are about to be altered."""
    executor = MigrationExecutor(database)
    loader = executor.loader
    own = {key for key in loader.applied_migrations if key[0] == "assessment"}
    if own - loader.disk_migrations.keys():
        raise InputError("A newer version of Quadrel wrote this data. Upgrade to open it.")
    if executor.migration_plan(targets := loader.graph.leaf_nodes()):
        if own:
            before_change()
        executor.migrate(targets)
