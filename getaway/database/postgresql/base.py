"""A frozen server keeps its connections open, so a query to it would wait for ever.

A time limit on queries would also stop those that are slow for a good reason, such as a migration.
Instead, a query that is slow opens a second connection, to see whether the server still answers.
"""

import time
from types import SimpleNamespace
from typing import Any, Self, TypeVar

import psycopg
from django.db.backends.postgresql import base
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout
from psycopg.pq import TransactionStatus

T = TypeVar("T")

SECONDS_BEFORE_A_CHECK = 2
# After a timeout, connecting fails at once for this long. Otherwise each request in the queue
# would wait for a timeout of its own, one after another.
SECONDS_OF_FAILING_AT_ONCE = 2


class Connection(psycopg.Connection[Any]):
    _fails_until = 0.0
    _options: dict[str, Any]

    @classmethod
    def open(cls, **options: Any) -> Self:
        if time.monotonic() < cls._fails_until:
            raise ConnectionTimeout("connection timeout expired a moment ago")
        try:
            connection = cls.connect(**options)
        except ConnectionTimeout:
            cls._fails_until = time.monotonic() + SECONDS_OF_FAILING_AT_ONCE
            raise
        connection._options = options
        return connection

    def wait(self, gen: PQGen[T], *args: Any, **options: Any) -> T:
        return super().wait(self._with_checks(gen), *args, **options)

    def _with_checks(self, operation: PQGen[T]) -> PQGen[T]:
        """psycopg resumes an operation ten times a second, even if its socket is not ready."""
        try:
            wanted, since = next(operation), time.monotonic()
            while True:
                ready = yield wanted
                if not ready and time.monotonic() - since > SECONDS_BEFORE_A_CHECK:
                    self._check_the_server()
                    since = time.monotonic()
                wanted = operation.send(ready)
        except StopIteration as end:
            result: T = end.value
            return result

    def _check_the_server(self) -> None:
        if self.pgconn.transaction_status != TransactionStatus.ACTIVE:
            return  # it is waiting for a notification, and there may be none
        try:
            self.open(**self._options).close()
        except ConnectionTimeout:
            self.close()
            raise
        except psycopg.OperationalError:
            pass  # a refusal, such as "too many clients", is an answer too


class DatabaseWrapper(base.DatabaseWrapper):
    Database = SimpleNamespace(**vars(psycopg) | {"connect": Connection.open})
