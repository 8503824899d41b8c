"""One thread a process, which notices what any process commits."""

import logging
import time
from collections.abc import Callable, Collection, Iterator
from threading import Event, Thread
from typing import Any

from django.db import Error, connection

from league.news import topics
from league.news.topics import Versions

logger = logging.getLogger(__name__)

# Half as long would shorten the wait by 12 ms, and take an idle site past 1% of a core.
SECONDS_BETWEEN_LOOKS = 0.05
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
        seen = None
        while self.has_listeners.wait():
            if (now := database.execute("PRAGMA data_version").fetchone()) != seen:
                seen = now
                yield
            time.sleep(SECONDS_BETWEEN_LOOKS)
