"""What lets long work share the database with the taps of a night."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from django.db import connection
from django.db.models import Model

Item = TypeVar("Item")

SMALLEST_SLICE, LARGEST_SLICE = 100, 4000
_SECONDS_A_SLICE = 0.08
# A writer that SQLite keeps waiting looks again after up to half of its wait so far, and never
# less often than this. A shorter pause could pass unseen.
_LONGEST_PAUSE = 0.11


class BatchSizer:
    """Sizes slices by how long the last took, and leaves other writers a gap between them."""

    def __init__(self) -> None:
        self._size, self._not_before = SMALLEST_SLICE, 0.0

    @contextmanager
    def slice(self) -> Iterator[int]:
        time.sleep(max(self._not_before - time.monotonic(), 0))
        started = time.monotonic()
        yield self._size
        took = max(time.monotonic() - started, 0.001)
        fitting = int(self._size * min(_SECONDS_A_SLICE / took, 2))
        self._size = min(max(fitting, SMALLEST_SLICE), LARGEST_SLICE)
        if connection.vendor == "sqlite":
            self._not_before = time.monotonic() + min(took * 0.6, _LONGEST_PAUSE)


def batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Store each in a transaction of its own."""
    pace, done = BatchSizer(), 0
    while done < len(items):
        with pace.slice() as size:
            yield items[done : done + size]
        done += size


def update_statistics(*models: type[Model]) -> None:
    """Until it gets round to this itself, PostgreSQL plans as if a flood of rows were not there."""
    if connection.vendor == "postgresql":
        tables = ", ".join(model._meta.db_table for model in models)
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {tables}")


@contextmanager
def consistent_read() -> Iterator[None]:
    """For reading only. On SQLite, a plain `atomic` would keep every writer waiting."""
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
