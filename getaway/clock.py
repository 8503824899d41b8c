"""Celery beat. It keeps nothing on disk, so it needs no stopping."""

import logging
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from celery import beat
from celery.schedules import schedule
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, close_old_connections

from games.queue import clock, periodic
from games.queue.liveness import LivenessLock
from getaway import housekeeping
from getaway.celery import app
from getaway.database import disk_health

logger = logging.getLogger(__name__)

_JOBS: dict[str, tuple[Callable[[], None], timedelta]] = {
    "sweep": (periodic.run_periodic_jobs, clock.SWEEP_EVERY),
    "forget old sessions": (SessionStore.clear_expired, timedelta(hours=1)),
    "housekeeping": (housekeeping.start, housekeeping.EVERY),
}


class Scheduler(beat.Scheduler):
    """Does its jobs itself. As tasks they would wait behind batches, or go down with the broker."""

    producer = None  # type: ignore[assignment]

    def setup_schedule(self) -> None:
        self._presence = LivenessLock(clock.NAME)
        for name, (_, every) in _JOBS.items():
            self.add(name=name, task=name, schedule=schedule(every, nowfun=_steady_now))

    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **options: Any) -> None:
        job, _ = _JOBS[str(entry.name)]
        try:
            self._presence.renew()
            job()
        except DatabaseError as error:
            disk_health.note(error)
            logger.warning("The clock cannot reach the database: %s", error)
        finally:
            close_old_connections()

    def adjust(self, n: float, drift: float = 0) -> float:
        """Celery would wake 10 ms early and spin until the moment, at every sweep."""
        return n

    def close(self) -> None:
        self._presence.end()


def _steady_now() -> datetime:
    """By the wall clock, an hour set back would be an hour with no sweep."""
    return datetime.fromtimestamp(time.monotonic(), UTC)


def run() -> None:
    beat.Service(app, scheduler_cls=Scheduler).start()
