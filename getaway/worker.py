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
from functools import partial

from celery.exceptions import SecurityWarning
from celery.signals import worker_ready
from django.db import DatabaseError, connection

from engine import series
from games.queue import workers
from games.queue.waking import ANY_WORKER, SANDBOX_WORKERS
from getaway import __version__
from getaway.celery import app

logger = logging.getLogger(__name__)

LOW_PRIORITY = 10
SECONDS_TO_FINISH_A_BATCH = 5


def run(processes: int) -> None:
    name = f"{os.getpid()}@{socket.gethostname()}"
    can_fork = hasattr(os, "fork")
    if can_fork:
        os.nice(LOW_PRIORITY)  # pages come first

    # Compiling before the pool forks does it once for all, and never against a lease.
    check_in = partial(workers.check_in, name, processes=processes, release=__version__)
    check_in(valid_for=workers.TIME_TO_START)
    connection.close()
    series.compile_now()

    def start_checking_in(**details: object) -> None:
        threading.Thread(target=_keep_checking_in, args=[check_in], daemon=True).start()

    worker_ready.connect(start_checking_in, weak=False)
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
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(SECONDS_TO_FINISH_A_BATCH)
        os.killpg(os.getpid(), signal.SIGKILL)

    threading.Thread(target=watch, daemon=True).start()


def _keep_checking_in(check_in: Callable[[], None]) -> None:
    while True:
        try:
            check_in()
        except DatabaseError as error:
            logger.warning("The worker cannot reach the database: %s", error)
        finally:
            connection.close()
        time.sleep(workers.CHECK_IN_EVERY.total_seconds())
