"""One thread a process, which notices what any process commits."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from functools import cached_property
from threading import Event, Thread
from typing import Any

from django.db import Error, connection

from league.news import topics
from league.news.bell import Bell
from league.news.topics import Versions

logger = logging.getLogger(__name__)

# On SQLite, in case a ring of the bell was lost.
SECONDS_BETWEEN_LOOKS = 1
# A connection that has died in silence is found out by using it.
_SECONDS_BETWEEN_CHECKS = 30
_SECONDS_BEFORE_A_RETRY = 1


class Watcher(Thread):
    def __init__(
        self, wanted: Callable[[], Collection[str]], tell: Callable[[Versions], object]
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._wanted, self._tell = wanted, tell
        self.has_listeners = Event()

    @cached_property
    def _bell(self) -> Bell:
        return Bell()

    def run(self) -> None:
        while True:
            try:
                with connection.wrap_database_errors:
                    for _ in self._commits():
                        if wanted := self._wanted():
                            self._tell(topics.versions(wanted))
            except Error as error:
                logger.warning("Live pages cannot reach the database: %s", error)
                connection.close()
                time.sleep(_SECONDS_BEFORE_A_RETRY)

    def _commits(self) -> Iterator[None]:
        """Yields at once, for whatever it has missed, and then after each run of commits."""
        connection.ensure_connection()
        database: Any = connection.connection
        if connection.vendor == "postgresql":
            database.execute(f"LISTEN {topics.CHANNEL}")
            while True:
                yield
                list(database.notifies(timeout=_SECONDS_BETWEEN_CHECKS, stop_after=1))
        seen, bell = None, self._bell
        while self.has_listeners.wait():
            if (now := database.execute("PRAGMA data_version").fetchone()) != seen:
                seen = now
                yield
            bell.wait(SECONDS_BETWEEN_LOOKS)
