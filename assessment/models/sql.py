"""Plain SQL, for the statements that run with every judgment and for no others.

The ORM takes ten times longer to build such a statement than the database takes to run it. Each statement
is written once, for SQLite and PostgreSQL alike.
"""

from functools import cache
from typing import Any, TypeVar

from django.db import connection, models
from django.db.backends.utils import CursorWrapper

M = TypeVar("M", bound=models.Model)


def _cursor() -> CursorWrapper:
    cursor = connection.cursor()
    if connection.vendor == "postgresql":
        # Django's cursor pastes the parameters in. This one sends them apart, so a statement is planned only once.
        cursor.cursor = connection.Database.Cursor(connection.connection)  # type: ignore[attr-defined]
    return cursor


def rows(statement: str, *parameters: Any) -> list[tuple[Any, ...]]:
    with _cursor() as cursor:
        cursor.execute(statement, parameters)
        return list(cursor.fetchall())


def change(statement: str, *parameters: Any) -> int:
    """Returns the number of rows changed."""
    with _cursor() as cursor:
        cursor.execute(statement, parameters)
        return int(cursor.rowcount)


def first(model: type[M], condition: str, *parameters: Any) -> M | None:
    """Like `model.objects.filter(...).first()`."""
    select, converters = _reading(model)
    for row in rows(f"{select} WHERE {condition}", *parameters):
        values = list(row)
        for position, convert, column in converters:
            values[position] = convert(values[position], column, connection)
        return model.from_db(connection.alias, (), values)
    return None


@cache
def _reading(model: type[models.Model]) -> tuple[str, list[Any]]:
    table, fields = model._meta.db_table, model._meta.concrete_fields
    columns = [field.get_col(table) for field in fields]
    converters = [
        (position, convert, column)
        for position, column in enumerate(columns)
        for convert in connection.ops.get_db_converters(column) + column.get_db_converters(connection)
    ]
    names = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    return f"SELECT {names} FROM {table}", converters
