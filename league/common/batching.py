"""Doing long work in short transactions, so that results can be recorded meanwhile."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection
from django.db.models import Model

Item = TypeVar("Item")

SMALLEST_BATCH, LARGEST_BATCH = 100, 4000
_SECONDS_A_BATCH = 0.08
# A writer that waits for SQLite's lock retries after up to half of its wait so far, and at least
# this often. It could miss a shorter pause.
_LONGEST_PAUSE = 0.11


class BatchSizer:
    """Sizes each batch by how long the last took, and pauses between them for other writers."""

    def __init__(self) -> None:
        self._size, self._not_before = SMALLEST_BATCH, 0.0

    @contextmanager
    def slice(self) -> Iterator[int]:
        time.sleep(max(self._not_before - time.monotonic(), 0))
        started = time.monotonic()
        yield self._size
        took = max(time.monotonic() - started, 0.001)
        fitting = int(self._size * min(_SECONDS_A_BATCH / took, 2))
        self._size = min(max(fitting, SMALLEST_BATCH), LARGEST_BATCH)
        if connection.vendor == "sqlite":
            self._not_before = time.monotonic() + min(took * 0.6, _LONGEST_PAUSE)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Split the items into batches. The caller stores each in a transaction of its own."""
    sizer, done = BatchSizer(), 0
    while done < len(items):
        with sizer.slice() as size:
            yield items[done : done + size]
        done += size


def update_statistics(*models: type[Model]) -> None:
    """Run ANALYZE after a large insert, or PostgreSQL plans queries as if it had not happened."""
    if connection.vendor == "postgresql":
        tables = ", ".join(model._meta.db_table for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")


@contextmanager
def consistent_read() -> Iterator[None]:
    """A read-only transaction. On SQLite, a plain `atomic` would block every writer."""
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        is_sqlite = connection.vendor == "sqlite"
        cursor.execute("BEGIN" if is_sqlite else "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
        try:
            yield
        finally:
            connection.rollback()
