"""A Celery worker, from start to end."""

import logging
import os
import signal
import socket
import sys
import threading
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial

import psutil
from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.conf import settings
from django.db import connection

from engine import series
from games.queue import workers
from games.queue.liveness import LivenessLock
from games.queue.wakeups import ANY_WORKER, SANDBOX_WORKERS
from getaway import __version__
from getaway.celery import app

logger = logging.getLogger(__name__)

LOW_PRIORITY = 19
SECONDS_TO_FINISH_A_BATCH = 5
# Far enough back that no correction of the clock revives a worker that has died.
_NO_TRUST = -timedelta(days=3650)


def run(processes: int) -> None:
    name = f"{os.getpid()}@{socket.gethostname()}"
    can_fork = hasattr(os, "fork")
    processes = processes if can_fork else 1
    _give_way_to_pages()

    # Compiling before the pool forks does it once for all, and never against a lease.
    check_in = partial(workers.check_in, name, processes=processes, release=__version__)
    check_in()
    connection.close()
    series.compile_now()

    def start_showing_presence(**details: object) -> None:
        threading.Thread(target=_stay_present, args=[name, check_in], daemon=True).start()

    worker_ready.connect(start_showing_presence, weak=False)
    # As root, Celery recommends a --uid option that this command does not have.
    warnings.simplefilter("ignore", SecurityWarning)
    try:
        app.Worker(
            hostname=name,
            concurrency=processes,
            queues=[ANY_WORKER] if workers.sandbox_obstacle() else [ANY_WORKER, SANDBOX_WORKERS],
            pool_cls="prefork" if can_fork else "solo",
            loglevel="WARNING",
            quiet=True,
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        ).start()
    finally:
        workers.check_out(name)


def end_with_parent() -> None:
    """Stop when standard input closes, which it does even if the parent is killed."""

    def watch() -> None:
        os.read(sys.stdin.fileno(), 1)
        if sys.platform == "win32":
            signal.raise_signal(signal.SIGTERM)  # there, `os.kill` would run no handler
        else:
            os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_FINISH_A_BATCH)
        _kill_with_children()

    threading.Thread(target=watch, daemon=True).start()


def _kill_with_children() -> None:
    this = psutil.Process()
    for process in (*this.children(recursive=True), this):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _give_way_to_pages() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(LOW_PRIORITY)


def _stay_present(name: str, check_in: Callable[..., None]) -> None:
    presence, has_checked_in = LivenessLock(name), False
    while True:
        try:
            presence.renew()
            if not (has_checked_in and workers.is_up_to_date(name)):
                check_in(trusted_for=_NO_TRUST)
                has_checked_in = True
        except Exception as error:
            logger.warning("The worker cannot reach the database: %s", error)
            connection.close()
        time.sleep(settings.LEASE_SECONDS / 3)
