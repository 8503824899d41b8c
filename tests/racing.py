"""Requests that are certain to overlap, however their threads are scheduled."""

import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier, BrokenBarrierError
from unittest.mock import patch

from django.db import connection
from django.db.backends.utils import CursorWrapper

from league.common.errors import Refusal
from tests import marks

# SQLite takes its lock as a transaction begins.
_LOCKS_OR_WRITES = re.compile(r"^\s*(BEGIN|INSERT|UPDATE|DELETE|COPY)\b|\bFOR (NO KEY )?UPDATE\b")
# Only so that a deadlock ends as a failure.
PATIENCE = 120


def race(*jobs):
    """Run each job on its own connection, and return what each does. A refusal is a result.

    Each is held at its first attempt to lock or write until all have got that far. So all are
    under way at once, and whatever one has read without a lock is about to go out of date.
    """
    marks.require("postgres", "is a race, and SQLite has no row locks to get wrong")
    line, never_came = Barrier(len(jobs), timeout=PATIENCE), []

    def run(number, job):
        has_come = False

        def hold(execute, sql, *rest):
            nonlocal has_come
            if not has_come and _LOCKS_OR_WRITES.search(sql):
                has_come = True
                line.wait()
            return execute(sql, *rest)

        try:
            with connection.execute_wrapper(hold):
                return job()
        except Refusal as refusal:
            return refusal
        finally:
            connection.close()
            if not has_come:
                never_came.append(number)
                line.abort()

    with (
        patch.object(CursorWrapper, "copy", _copy, create=True),
        ThreadPoolExecutor(len(jobs)) as pool,
    ):
        runs = [pool.submit(run, number, job) for number, job in enumerate(jobs, 1)]
    for error in (each.exception() for each in runs):
        if error and not isinstance(error, BrokenBarrierError):
            raise error
    assert not never_came, f"No race: job {never_came[0]} ended without locking or writing."
    return [each.result() for each in runs]


def _copy(cursor, sql):
    """Django does not show PostgreSQL's COPY to the execute wrappers."""
    for wrapper in cursor.db.execute_wrappers:
        wrapper(lambda _: None, sql)
    return cursor.cursor.copy(sql)
