from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connections
from django.db.models import ForeignKey, IntegerField, Model

_ROWS_A_STATEMENT = 200


def insert(model: type[Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Like `bulk_create`, but with no model objects, which take most of its time."""
    connection = connections["default"]
    fields = [field for name in names for field in model._meta.fields if field.name == name]
    to_convert = [
        (index, field)
        for index, field in enumerate(fields)
        if not isinstance(field, ForeignKey | IntegerField)
    ]
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    statement = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES "
    one_row = f"({', '.join(['%s'] * len(fields))})"
    rows = iter(rows)
    with connection.cursor() as cursor:
        while batch := list(islice(rows, _ROWS_A_STATEMENT)):
            values = list(chain(*batch))
            for index, field in to_convert:
                column = slice(index, None, len(fields))
                values[column] = [
                    field.get_db_prep_save(each, connection) for each in values[column]
                ]
            cursor.execute(statement + ", ".join([one_row] * len(batch)), values)
