"""One file that holds everything, and loads into either database.

It is a zip archive of a SQLite database, whichever database it came from. So the migrations that carry a live
database to a new version carry a backup there too, and the archive's checksum shows any damage.
"""

import json
import os
import sqlite3
import tempfile
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from django.apps import apps
from django.contrib.auth.models import User
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, models, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.utils import timezone

from assessment.models import Campaign, Invitation, Judgment, SignInAttempt, Task, sql
from assessment.models.bulk import copy_table
from assessment.workflows.schema import migrate
from assessment.workflows.transactions import writing
from pooling.errors import InputError, count
from pooling.formats.files import check_unpacking

FORMAT = 1
_DATABASE, _MANIFEST, _COPY = "quadrel.sqlite3", "manifest.json", "copy"


def _tables() -> list[type[models.Model]]:
    """Not the sessions, whose keys would let a reader of the backup in."""
    return [User, *apps.get_app_config("assessment").get_models(include_auto_created=True)]


@contextmanager
def _opened(path: Path) -> Iterator[DatabaseWrapper]:
    """A throwaway SQLite database beside the real one, at the present schema."""
    scratch = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    scratch["OPTIONS"] = {"init_command": "PRAGMA synchronous=OFF; PRAGMA cache_size=-64000"}
    copy = connections[_COPY] = DatabaseWrapper(connection.settings_dict | scratch, _COPY)
    try:
        migrate(copy)
        yield copy
    finally:
        copy.close()
        del connections[_COPY]


def write_backup(path: Path) -> None:
    """The state of one moment, while people go on judging. The file appears whole or not at all."""
    if path.is_dir() or not path.parent.is_dir():
        raise InputError("Name a file in a folder that exists, such as quadrel-backup.zip.", str(path))
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".quadrel-") as name:
        database, draft = Path(name, _DATABASE), Path(name, "draft")
        (_from_sqlite if connection.vendor == "sqlite" else _from_postgresql)(database)
        manifest = {"format": FORMAT, "quadrel": version("quadrel"), "made_at": timezone.now().isoformat()}
        draft.touch(mode=0o600)
        with draft.open("wb") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                archive.writestr(_MANIFEST, json.dumps(manifest))
                archive.write(database, _DATABASE)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def _from_sqlite(target: Path) -> None:
    """Knows nothing of the tables, so it also copies a database that is about to be migrated."""
    sql.change("VACUUM INTO %s", str(target))
    with closing(sqlite3.connect(target)) as copy:
        copy.executescript("PRAGMA secure_delete=ON; DELETE FROM django_session")


def _from_postgresql(target: Path) -> None:
    with _opened(target) as copy, copy.constraint_checks_disabled(), transaction.atomic(), transaction.atomic(_COPY):
        sql.change("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        for model in _tables():
            copy_table(model, DEFAULT_DB_ALIAS, _COPY)


def restore(path: Path, scratch: Path) -> str:
    """Into an installation that holds nothing yet, in one transaction. `scratch` is a folder with room to unpack."""
    _refuse_unless_empty()
    with tempfile.TemporaryDirectory(dir=scratch, prefix=".quadrel-") as name:
        made_at = _unpack(path, name)
        # Tables refer to each other in a circle. While references are open, SQLite would scan a table for each row.
        with _opened(Path(name, _DATABASE)), connection.constraint_checks_disabled(), writing():
            _refuse_unless_empty()
            # What a first start may have left.
            Invitation.objects.all().delete()
            SignInAttempt.objects.all().delete()
            for model in _tables():
                copy_table(model, _COPY, DEFAULT_DB_ALIAS)
            connection.check_constraints()
            for statement in connection.ops.sequence_reset_sql(no_style(), _tables()):
                sql.change(statement)
            _skip_task_numbers()
    held = [count(model._default_manager.count(), own) for model, own in _COUNTED]
    return f"Restored the state of {made_at[:16].replace('T', ' ')} UTC: {', '.join(held)}."


_COUNTED: list[tuple[type[models.Model], str]] = [(Campaign, "campaign"), (User, "account"), (Judgment, "judgment")]


def _refuse_unless_empty() -> None:
    if Campaign.objects.exists() or User.objects.exists():
        raise InputError(
            "This installation holds campaigns or accounts, and a restore overwrites nothing. "
            "Point QUADREL_HOME at a new folder, or DATABASE_URL at an empty database."
        )


def _unpack(path: Path, folder: str) -> str:
    """Returns when the backup was made."""
    try:
        with zipfile.ZipFile(path) as archive:
            check_unpacking(str(path), path.stat().st_size, sum(entry.file_size for entry in archive.infolist()))
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise InputError(f"Quadrel {manifest['quadrel']} made this backup. Upgrade to open it.", str(path))
            archive.extract(_DATABASE, folder)
            return str(manifest["made_at"])
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, json.JSONDecodeError):
        raise InputError("This is not a backup by Quadrel, or it is damaged or cut short.", str(path)) from None


def _skip_task_numbers() -> None:
    """A browser may hold a grade for a task that is younger than the backup. No other pair must get its number."""
    start, table = time.time_ns() // 10**4, Task._meta.db_table
    if connection.vendor == "postgresql":
        sql.rows(f"SELECT setval(pg_get_serial_sequence(%s, 'id'), GREATEST(%s, MAX(id))) FROM {table}", table, start)
    else:
        sql.change("DELETE FROM sqlite_sequence WHERE name = %s", table)
        sql.change("INSERT INTO sqlite_sequence (name, seq) VALUES (%s, %s)", table, start)
