"""Celery beat, which sweeps every few seconds. It keeps nothing on disk, so needs no stopping."""

import logging
from typing import Any

from celery import beat
from django.db import DatabaseError, close_old_connections

from games.services import sweeping
from getaway.celery import app

logger = logging.getLogger(__name__)


class Scheduler(beat.Scheduler):
    """Sweeps here. As a task, the sweep would wait behind batches, or be lost with the broker."""

    producer = None  # type: ignore[assignment]

    def setup_schedule(self) -> None:
        self.add(name="sweep", task="sweep", schedule=sweeping.SWEEP_EVERY)

    def apply_async(self, *args: Any, **options: Any) -> None:
        try:
            sweeping.sweep()
        except DatabaseError as error:
            logger.warning("The clock cannot reach the database: %s", error)
        finally:
            close_old_connections()


def run() -> None:
    beat.Service(app, scheduler_cls=Scheduler).start()
