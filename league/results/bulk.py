"""Fast inserts for imports of many thousands of deals."""

from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any

from django.db import connections
from django.db.models import ForeignKey, IntegerField, Model

_NEXT_IDS = "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id'))) FROM generate_series(1, %s)"


def insert(model: type[Model], columns: Mapping[str, Iterable[Any]], **constants: Any) -> None:
    """Like `bulk_create`, but column by column and without the model objects that slow it down."""
    connection = connections["default"]
    fields = {field.name: field for field in model._meta.fields}

    def prepared(name: str, values: Iterable[Any]) -> Iterable[Any]:
        field = fields[name]
        if isinstance(field, ForeignKey | IntegerField):
            return values
        return (field.get_db_prep_save(value, connection) for value in values)

    rows = zip(
        *(prepared(name, values) for name, values in columns.items()),
        *(repeat(*prepared(name, [value])) for name, value in constants.items()),
        strict=False,
    )
    names = [connection.ops.quote_name(str(fields[name].column)) for name in (*columns, *constants)]
    target = f"{model._meta.db_table} ({', '.join(names)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})"
            cursor.executemany(statement, list(rows))


def insert_for_ids(
    model: type[Model], count: int, columns: Mapping[str, Iterable[Any]], **constants: Any
) -> list[int]:
    """Like `insert`, but return the new ids without querying for them. Call it in a transaction."""
    connection = connections["default"]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_NEXT_IDS, [model._meta.db_table, count])
            ids = sorted(pk for (pk,) in cursor.fetchall())
            insert(model, {"id": ids, **columns}, **constants)
            return ids
        # SQLite has one writer at a time, so the ids are consecutive.
        insert(model, columns, **constants)
        (last,) = cursor.execute("SELECT last_insert_rowid()").fetchone()
        return list(range(last - count + 1, last + 1))
