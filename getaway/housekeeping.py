"""The clock's slow chores. They run in a thread, so that its other jobs keep time."""

import logging
import threading
from datetime import timedelta
from functools import cache

from django.db import Error, close_old_connections

from games.coach import appraising
from games.play import counting, moves, rooms
from getaway.database import disk, routine, scratch
from league.annexes import clearing
from league.nights import services as nights

logger = logging.getLogger(__name__)

EVERY = timedelta(seconds=15)

_is_due = threading.Event()
_backing_up = threading.Lock()


def start() -> None:
    _start_the_thread()
    _is_due.set()


def finish() -> None:
    """A family closes its night and stops the site, sooner than the clock would back it up."""
    try:
        _back_up_if_due(daily_too=False)
    except Error as error:
        logger.warning("Any backup that is due has to wait for the next start: %s", error)


def _back_up_if_due(*, daily_too: bool) -> None:
    with _backing_up:
        routine.back_up_if_due(routine.remembered(), daily_too=daily_too)


@cache
def _start_the_thread() -> None:
    """One that lasts, and keeps its connection: opening one writes to SQLite's disk."""
    threading.Thread(target=_keep_house, name="housekeeping", daemon=True).start()


def _keep_house() -> None:
    while _is_due.wait():
        _run()
        _is_due.clear()


def _run() -> None:
    try:
        scratch.clear_leftovers()
        _back_up_if_due(daily_too=True)
        clearing.clear_all()
        nights.keep_series_going()
        moves.play_on_unwatched()
        counting.count_any_left()
        appraising.wake_a_worker_if_due()
        rooms.expire()
    except Error as error:
        disk.note(error)
        logger.warning("Housekeeping has to wait: %s", error)
    except Exception:
        logger.exception("Housekeeping failed, and will be tried again.")
    finally:
        close_old_connections()
