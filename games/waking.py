"""The database owns all work. A message says only that there may be some, so it can be lost."""

import logging
from datetime import timedelta

from celery import current_app
from django.db import transaction

logger = logging.getLogger(__name__)

# By name, because importing the tasks would load the engine.
PLAY_TASK = "games.play_a_batch"
SWEEP_TASK = "games.sweep"
SWEEP_EVERY = timedelta(seconds=3)


def wake() -> None:
    """Wake one worker once the current transaction, if any, commits."""
    transaction.on_commit(_send)


def _send() -> None:
    try:
        current_app.send_task(PLAY_TASK, ignore_result=True)
    except Exception as error:
        logger.warning("Could not wake a worker; the sweep will. %s", error)
