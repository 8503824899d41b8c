"""A Celery worker, from start to end."""

import logging
import os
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

from engine.compiled_parts import ENGINE
from games.queue import workers
from games.queue.liveness import LivenessLock
from games.queue.wakeups import ANY_WORKER, SANDBOX_WORKERS
from getaway import __version__, compiling
from getaway.celery import app

logger = logging.getLogger(__name__)

LOW_PRIORITY = 19
SECONDS_TO_FINISH_A_BATCH = 5
# Once a worker holds its liveness lock, its row's `alive_until` is no longer needed. It is set so
# far back that no correction of the system clock makes a dead worker look alive.
_LONG_AGO = -timedelta(days=3650)


def run(processes: int) -> None:
    name = f"{os.getpid()}@{socket.gethostname()}"
    can_fork = hasattr(os, "fork")
    processes = processes if can_fork else 1
    _lower_priority()

    # Loading before the pool forks does it once for all processes, and before any lease is held.
    check_in = partial(workers.register, name, processes=processes, release=__version__)
    check_in()
    connection.close()
    compiling.now(ENGINE, logger.info)
    for part in ENGINE:
        part.compile_now()

    def start_keep_alive(**details: object) -> None:
        threading.Thread(target=_keep_alive, args=[name, check_in], daemon=True).start()

    worker_ready.connect(start_keep_alive, weak=False)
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
        workers.unregister(name)


def kill_after_the_batch() -> None:
    """For a worker that has been asked to stop, in case a bot holds it up."""
    time.sleep(SECONDS_TO_FINISH_A_BATCH)
    this = psutil.Process()
    for process in (*this.children(recursive=True), this):
        with suppress(psutil.NoSuchProcess):
            process.kill()


def _lower_priority() -> None:
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(LOW_PRIORITY)


def _keep_alive(name: str, check_in: Callable[..., None]) -> None:
    liveness_lock, has_checked_in = LivenessLock(name), False
    while True:
        try:
            liveness_lock.renew()
            if not (has_checked_in and workers.is_up_to_date(name)):
                check_in(trusted_for=_LONG_AGO)
                has_checked_in = True
        except Exception as error:
            logger.warning("The worker cannot reach the database: %s", error)
            connection.close()
        time.sleep(settings.LEASE_SECONDS / 3)
