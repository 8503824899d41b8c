"""The processes and threads that `serve` runs beside the site."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from getaway import clock

logger = logging.getLogger(__name__)

RESTART_PAUSE = 2
STOP_PATIENCE = 10


def _start_python(*arguments: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, *arguments],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"GETAWAY_DATA": str(settings.DATA_FOLDER)},
        # The worker ends when this pipe closes, as it does however this process dies.
        stdin=subprocess.PIPE,
        # Ctrl-C is for this process, which then stops its children in good order. A new session
        # would do that too, but Linux gives each session an equal share, whatever its priority.
        process_group=0,
    )


@contextmanager
def workers(count: int) -> Iterator[None]:
    """Keep a Celery worker with this many processes running."""
    stopping = threading.Event()
    options = (f"--workers={count}", "--end-with-parent")

    def keep_running() -> None:
        while not stopping.is_set():
            with _start_python("-m", "getaway", "worker", *options) as worker:
                while worker.poll() is None and not stopping.wait(0.2):
                    pass
            if not stopping.is_set():
                logger.warning("The worker ended (status %s). Restarting it.", worker.returncode)
                stopping.wait(RESTART_PAUSE)

    thread = threading.Thread(target=keep_running, name="supervisor", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(STOP_PATIENCE)


@contextmanager
def compiling_planner() -> Iterator[None]:
    """Fill the planner's cache from another process, where it cannot slow pages down."""
    compiler = _start_python("-c", "from league.seating import planner; planner.compile_now()")
    threading.Thread(target=compiler.wait, daemon=True).start()
    try:
        yield
    finally:
        compiler.kill()


def start_clock() -> None:
    threading.Thread(target=clock.run, name="clock", daemon=True).start()
