"""A thread in each site process, which notices topics that any process has changed."""

import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from threading import Event, Thread
from typing import Any

from django.db import Error, connection

from league.realtime import topics
from league.realtime.sqlite_notify import Receiver
from league.realtime.topics import Versions

logger = logging.getLogger(__name__)

# SQLite is polled too, in case a notification was lost.
SECONDS_BETWEEN_POLLS = 1
# Only using a connection shows that it has died.
_SECONDS_BETWEEN_CHECKS = 3
_SECONDS_BEFORE_A_RETRY = 1
# Long enough for a restart of PostgreSQL to end no stream.
SECONDS_UNTIL_STALLED = 10


class Watcher(Thread):
    def __init__(
        self, wanted: Callable[[], Collection[str]], publish: Callable[[Versions], object]
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._wanted, self._publish = wanted, publish
        self._worked_at = time.monotonic()
        self.has_listeners = Event()

    @property
    def is_stalled(self) -> bool:
        """Whether it keeps failing or is stuck, so that pages may be missing changes."""
        return time.monotonic() - self._worked_at > SECONDS_UNTIL_STALLED

    @cached_property
    def _notifications(self) -> Receiver:
        return Receiver()

    def run(self) -> None:
        """Each restart publishes every version, so pages catch up on what they missed."""
        while True:
            try:
                with connection.wrap_database_errors:
                    connection.ensure_connection()
                    if connection.vendor == "postgresql":
                        self._watch_postgresql(connection.connection)
                    else:
                        self._watch_sqlite(connection.connection)
            except Error as error:
                logger.warning("Live pages cannot reach the database: %s", error)
            except Exception:
                logger.exception("Watching for changes failed, and will start again.")
            with suppress(Exception):
                connection.close()
            time.sleep(_SECONDS_BEFORE_A_RETRY)

    def _watch_postgresql(self, database: Any) -> None:
        database.execute(f"LISTEN {topics.CHANNEL}")
        self._publish_all()
        while True:
            self._worked_at = time.monotonic()
            for notice in database.notifies(timeout=_SECONDS_BETWEEN_CHECKS):
                self._publish(topics.versions_in(notice.payload))
            database.execute("SELECT 1")

    def _watch_sqlite(self, database: Any) -> None:
        seen, notifications = None, self._notifications
        while True:
            if (now := database.execute("PRAGMA data_version").fetchone()) != seen:
                seen = now
                self._publish_all()
            self._worked_at = time.monotonic()
            if self.has_listeners.wait(_SECONDS_BETWEEN_CHECKS):
                notifications.wait(SECONDS_BETWEEN_POLLS)

    def _publish_all(self) -> None:
        if wanted := self._wanted():
            self._publish(topics.versions(wanted))
