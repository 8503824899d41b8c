from collections.abc import Iterable, Mapping
from itertools import repeat
from typing import Any

from django.db import connections
from django.db.models import ForeignKey, IntegerField, Model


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
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})"
            cursor.executemany(statement, list(rows))
