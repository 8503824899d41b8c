"""Celery beat. It keeps nothing on disk, so it needs no stopping."""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from celery import beat
from django.contrib.sessions.backends.db import SessionStore
from django.db import DatabaseError, close_old_connections

from games import sweeping
from games.queue.clock import SWEEP_EVERY
from getaway.celery import app

logger = logging.getLogger(__name__)

_JOBS: dict[str, tuple[Callable[[], None], timedelta]] = {
    "sweep": (sweeping.sweep, SWEEP_EVERY),
    "forget old sessions": (SessionStore.clear_expired, timedelta(hours=1)),
}


class Scheduler(beat.Scheduler):
    """Does its jobs itself. As tasks they would wait behind batches, or go down with the broker."""

    producer = None  # type: ignore[assignment]

    def setup_schedule(self) -> None:
        for name, (_, every) in _JOBS.items():
            self.add(name=name, task=name, schedule=every)

    def apply_async(self, entry: beat.ScheduleEntry, *args: Any, **options: Any) -> None:
        job, _ = _JOBS[str(entry.name)]
        try:
            job()
        except DatabaseError as error:
            logger.warning("The clock cannot reach the database: %s", error)
        finally:
            close_old_connections()


def run() -> None:
    beat.Service(app, scheduler_cls=Scheduler).start()
