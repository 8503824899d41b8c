"""Copying all rows between two databases, SQLite or PostgreSQL, with the same migrations."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.core.management.color import no_style
from django.db import connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import Model
from django.db.utils import ConnectionHandler

from getaway.database import schema
from league.common import sqlite

_ROWS_AT_A_TIME = 2000


@contextmanager
def sqlite_file(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Open the file as a second Django database, until the block ends."""
    alias = str(path)
    options = {"factory": sqlite.Connection, "init_command": "PRAGMA synchronous=OFF"}
    details = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "OPTIONS": options}
    database = ConnectionHandler({"default": {}, alias: details})[alias]
    connections[alias] = database
    try:
        yield database
    finally:
        database.close()
        del connections[alias]


def replace_rows(*, source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """In one transaction. Foreign keys are checked at the end, so the order does not matter."""
    models = schema.models_in(source)
    with transaction.atomic(using=target.alias), target.cursor() as cursor:
        for statement in target.ops.sql_flush(no_style(), [each._meta.db_table for each in models]):
            cursor.execute(statement)
        for model in models:
            _copy(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def _copy(model: type[Model], source: BaseDatabaseWrapper, target: BaseDatabaseWrapper) -> None:
    """In SQL, because `bulk_create` would give every `auto_now_add` field today's date."""
    fields, quote = model._meta.concrete_fields, target.ops.quote_name
    columns = ", ".join(quote(str(field.column)) for field in fields)
    placeholders = ", ".join(["%s"] * len(fields))
    insert = f"INSERT INTO {quote(model._meta.db_table)} ({columns}) VALUES ({placeholders})"
    stored = model._base_manager.using(source.alias).order_by("pk")
    rows = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in stored.values_list(*(field.attname for field in fields)).iterator()
    )
    with target.cursor() as cursor:
        while chunk := list(islice(rows, _ROWS_AT_A_TIME)):
            cursor.executemany(insert, chunk)
