"""One thread a process, which notices what any process commits."""

import logging
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cached_property
from threading import Event, Thread
from typing import Any

from django.db import Error, connection

from league.realtime import topics
from league.realtime.sqlite_notify import Listener
from league.realtime.topics import Versions

logger = logging.getLogger(__name__)

# On SQLite, in case a ring of the bell was lost.
SECONDS_BETWEEN_LOOKS = 1
# A connection that has died in silence is found out by using it.
_SECONDS_BETWEEN_CHECKS = 3
_SECONDS_BEFORE_A_RETRY = 1
# Long enough for a restart of PostgreSQL to end no stream.
SECONDS_UNTIL_STALLED = 10


class Watcher(Thread):
    def __init__(
        self, wanted: Callable[[], Collection[str]], tell: Callable[[Versions], object]
    ) -> None:
        super().__init__(name="watcher", daemon=True)
        self._wanted, self._tell = wanted, tell
        self._worked_at = time.monotonic()
        self.has_listeners = Event()

    @property
    def is_stalled(self) -> bool:
        """Whether it keeps failing or is stuck, so that pages may be missing changes."""
        return time.monotonic() - self._worked_at > SECONDS_UNTIL_STALLED

    @cached_property
    def _bell(self) -> Listener:
        return Listener()

    def run(self) -> None:
        """Each fresh start tells every version, so pages catch up on what they missed."""
        while True:
            try:
                with connection.wrap_database_errors:
                    connection.ensure_connection()
                    follow = self._listen if connection.vendor == "postgresql" else self._look
                    follow(connection.connection)
            except Error as error:
                logger.warning("Live pages cannot reach the database: %s", error)
            except Exception:
                logger.exception("Watching for changes failed, and will start again.")
            with suppress(Exception):
                connection.close()
            time.sleep(_SECONDS_BEFORE_A_RETRY)

    def _listen(self, database: Any) -> None:
        database.execute(f"LISTEN {topics.CHANNEL}")
        self._tell_everything()
        while True:
            self._worked_at = time.monotonic()
            for notice in database.notifies(timeout=_SECONDS_BETWEEN_CHECKS):
                self._tell(topics.versions_in(notice.payload))
            database.execute("SELECT 1")

    def _look(self, database: Any) -> None:
        seen, bell = None, self._bell
        while True:
            if (now := database.execute("PRAGMA data_version").fetchone()) != seen:
                seen = now
                self._tell_everything()
            self._worked_at = time.monotonic()
            if self.has_listeners.wait(_SECONDS_BETWEEN_CHECKS):
                bell.wait(SECONDS_BETWEEN_LOOKS)

    def _tell_everything(self) -> None:
        if wanted := self._wanted():
            self._tell(topics.versions(wanted))
