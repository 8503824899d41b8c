"""The parts that many phones ask for at once, in a queue of their own.

The first request then does the work for the rest, and none waits behind a slow page or a lock.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any

from getaway.serving.asgi import Message, Scope, header
from getaway.serving.executor import Executor

_QUICK = ("pad", "tonight")
# The longest that a tap keeps them waiting. It needs less, unless it is itself held up.
_SECONDS_FOR_A_TAP = 0.05


class QuickParts(Executor):
    def __init__(self, django: Any) -> None:
        super().__init__(django, "parts")
        self._last_tap = Event(), 0.0

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """To a tap. Sharing the interpreter, it would hold its league's lock for longer."""
        done = Event()
        self._last_tap = done, time.monotonic() + _SECONDS_FOR_A_TAP
        try:
            yield
        finally:
            done.set()

    @staticmethod
    def include(scope: Scope) -> bool:
        return scope["method"] == "GET" and header(scope, b"live-part").partition("-")[0] in _QUICK

    def _answer(self, scope: Any, body: Any) -> list[Message]:
        tap_is_done, deadline = self._last_tap
        tap_is_done.wait(deadline - time.monotonic())
        return super()._answer(scope, body)
