"""The loop that runs periodic jobs. It keeps nothing on disk, so it can be stopped at any time.

The jobs are not Celery tasks, which would wait behind batches and stop when the broker is down.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, close_old_connections

from games.online_nights import runner
from games.queue import periodic
from games.queue.liveness import CLOCK, LivenessLock
from getaway import housekeeping
from getaway.database import disk_health

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_TICKS = 2
# Between steps of online nights.
_SECONDS_WHILE_BUSY, _SECONDS_WHILE_IDLE = 0.25, 4
_SECONDS_BETWEEN_SESSION_CLEANUPS = 60 * 60


def run() -> None:
    housekeeping.start()
    threading.Thread(target=_run_online_nights, name="online nights", daemon=True).start()
    liveness_lock, sessions_cleared_at = LivenessLock(CLOCK), time.monotonic()
    try:
        while True:
            time.sleep(min(_SECONDS_BETWEEN_TICKS, settings.LEASE_SECONDS / 3))
            with _logging_errors():
                liveness_lock.renew()
                if time.monotonic() - sessions_cleared_at > _SECONDS_BETWEEN_SESSION_CLEANUPS:
                    sessions_cleared_at = time.monotonic()
                    SessionStore.clear_expired()
                periodic.run_periodic_jobs()
    finally:
        liveness_lock.end()


def _run_online_nights() -> None:
    """On a thread of its own, because planning a large round takes seconds."""
    is_busy = True
    while True:
        time.sleep(_SECONDS_WHILE_BUSY if is_busy else _SECONDS_WHILE_IDLE)
        with _logging_errors():
            is_busy = runner.run_due_steps()


@contextmanager
def _logging_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        disk_health.record_error(error)
        logger.warning("The clock cannot reach the database: %s", error)
    except Exception:
        logger.exception("A periodic job failed, and will be tried again.")
    close_old_connections()
