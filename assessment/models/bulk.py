"""The bulk writes that bypass the ORM, whose objects cost ten times the write itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, TypeVar

from django.db import connection, connections, models
from django.db.backends.base.base import BaseDatabaseWrapper

T = TypeVar("T")

# Rows per transaction: few enough that an assessor's grade waits only a moment for SQLite's one writer.
CHUNK = 2000
_OUTGROWN = """
    SELECT reltuples < 2 * %s OR pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages
    FROM pg_class WHERE oid = %s::regclass"""


def chunks(items: Iterable[T], size: int = CHUNK) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def insert(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]], **same: Any) -> None:
    """Rows hold database values for `names`. Other fields take their value from `same`, or their default."""
    fields = {field.name: field for field in model._meta.concrete_fields if not field.primary_key}
    others = [field for name, field in fields.items() if name not in names]
    rest = tuple(field.get_db_prep_save(same.get(field.name, field.get_default()), connection) for field in others)
    _write(connection, model, [*(fields[name] for name in names), *others], ((*row, *rest) for row in rows))


def update(model: type[models.Model], column: str, rows: Sequence[tuple[Any, int]]) -> None:
    """Rows are a value and a primary key."""
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {model._meta.db_table} SET {column} = %s WHERE id = %s", rows)


def copy_table(model: type[models.Model], source: str, target: str) -> None:
    """Every row, with its primary key, from one database to another of any kind."""
    fields, database = list(model._meta.concrete_fields), connections[target]
    plain = (models.IntegerField, models.FloatField, models.CharField, models.TextField, models.ForeignKey)
    special = [(position, field) for position, field in enumerate(fields) if not isinstance(field, plain)]

    def prepared(row: tuple[Any, ...]) -> list[Any]:
        values = list(row)
        for position, field in special:
            values[position] = field.get_db_prep_save(values[position], database)
        return values

    size = 4 if model._meta.model_name == "uploadpart" else 200  # Those rows are megabytes.
    rows = model._base_manager.using(source).order_by("pk").values_list(*(field.attname for field in fields))
    _write(database, model, fields, map(prepared, rows.iterator(size)))


def _write(
    database: BaseDatabaseWrapper,
    model: type[models.Model],
    fields: Sequence["models.Field[Any, Any]"],
    rows: Iterable[Sequence[Any]],
) -> None:
    quote = database.ops.quote_name
    table, columns = quote(model._meta.db_table), ", ".join(quote(str(field.column)) for field in fields)
    with database.cursor() as cursor:
        if database.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({', '.join(['%s'] * len(fields))})", rows)  # type: ignore[arg-type]
            return
        with database.wrap_database_errors, cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
        # Autovacuum comes a minute later at best. Until then, joins would be planned for the table as it was,
        # and a plan for an empty table can take minutes on a full one.
        if cursor.rowcount > 0:
            cursor.execute(_OUTGROWN, [cursor.rowcount, table])
            if cursor.fetchone()[0]:
                cursor.execute(f"ANALYZE (SKIP_LOCKED) {table}")
