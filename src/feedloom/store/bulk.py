"""Reads and writes many rows at a fraction of the cost of building models."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from django.core.exceptions import EmptyResultSet
from django.db import connections, models

T = TypeVar("T")
Row = Mapping[str, Any]


def chunks(values: Sequence[T], size: int = 900) -> Iterator[Sequence[T]]:
    """Pieces small enough for an IN clause."""
    return (values[start : start + size] for start in range(0, len(values), size))


def raw_rows(query: "models.QuerySet[Any, Any]") -> Iterator[tuple[Any, ...]]:
    """Of a `values_list`, without the ORM's converters: JSON is text, and times may lack a zone."""
    with suppress(EmptyResultSet), connections["default"].cursor() as cursor:
        cursor.execute(*query.query.get_compiler("default").as_sql())
        while rows := cursor.fetchmany(2000):
            yield from rows


def insert(model: type[models.Model], rows: Sequence[Row], database: str = "default") -> None:
    """Every row names the same columns. The others take the model's defaults."""
    if rows:
        defaulted = [field.attname for field in model._meta.concrete_fields if field.has_default()]
        names = list(dict.fromkeys((*rows[0], *defaulted)))
        columns = ", ".join(f'"{name}"' for name in names)
        values = ", ".join(["%s"] * len(names))
        sql = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES ({values})"
        _execute(database, sql, model, names, rows)


def update(model: type[models.Model], rows: Sequence[Row]) -> None:
    """Every row names the same columns, among them the primary key."""
    if rows:
        key = model._meta.pk.attname
        names = [name for name in rows[0] if name != key]
        changes = ", ".join(f'"{name}" = %s' for name in names)
        sql = f"UPDATE {model._meta.db_table} SET {changes} WHERE {key} = %s"
        _execute("default", sql, model, [*names, key], rows)


def _execute(
    database: str, sql: str, model: type[models.Model], names: list[str], rows: Sequence[Row]
) -> None:
    connection = connections[database]
    adapters: dict[str, Callable[[Any], Any]] = {
        "JSONField": lambda value: msgspec.json.encode(value).decode(),
        "DateField": connection.ops.adapt_datefield_value,
        "DateTimeField": lru_cache(maxsize=8)(connection.ops.adapt_datetimefield_value),
    }
    fields = {field.attname: field for field in model._meta.concrete_fields}
    columns = []
    for name in names:
        given = name in rows[0]
        values = [row[name] for row in rows] if given else [fields[name].get_default()] * len(rows)
        adapt = adapters.get(fields[name].get_internal_type())
        columns.append(list(map(adapt, values)) if adapt else values)
    with connection.cursor() as cursor:
        cursor.executemany(sql, list(zip(*columns, strict=True)))
