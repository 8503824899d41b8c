import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

logger = logging.getLogger(__name__)

STOP_PATIENCE = 5


@contextmanager
def repeating(
    job: Callable[[], None], *, seconds: float, at_end: Callable[[], None]
) -> Iterator[None]:
    """Both run in one thread of their own, the job at once and then after each pause."""
    stopping = threading.Event()

    def repeat() -> None:
        try:
            while not stopping.is_set():
                try:
                    job()
                except Exception as error:
                    logger.warning("Could not look after the home network just now: %s", error)
                    connection.close()
                stopping.wait(seconds)
        finally:
            at_end()
            connection.close()

    thread = threading.Thread(target=repeat, name="home", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(STOP_PATIENCE)
