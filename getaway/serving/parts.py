"""The parts that many phones ask for at once, in a queue of their own.

The first request then does the work for the rest, and none waits behind a slow page or a lock.
"""

import asyncio
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from io import BytesIO
from threading import Event
from typing import Any

from a2wsgi.wsgi import build_environ

from getaway.serving.asgi import Message, Scope, Send, header

_QUICK = ("pad", "tonight")
# The longest that a tap keeps them waiting. It needs less, unless it is itself held up.
_SECONDS_FOR_A_TAP = 0.05


class QuickParts:
    def __init__(self, django: Any) -> None:
        self._django, self._thread = django, ThreadPoolExecutor(1, "parts")
        self._last_tap = Event(), 0.0

    @contextmanager
    def giving_way(self) -> Iterator[None]:
        """To a tap. Sharing the interpreter, it would hold its league's lock thrice as long."""
        done = Event()
        self._last_tap = done, time.monotonic() + _SECONDS_FOR_A_TAP
        try:
            yield
        finally:
            done.set()

    @staticmethod
    def include(scope: Scope) -> bool:
        return scope["method"] == "GET" and header(scope, b"live-part").partition("-")[0] in _QUICK

    async def serve(self, scope: Scope, send: Send) -> None:
        # Whole, in one trip to the thread. Each of the several that a2wsgi makes would wait.
        loop = asyncio.get_running_loop()
        for message in await loop.run_in_executor(self._thread, self._answer, scope):
            await send(message)

    def _answer(self, scope: Any) -> list[Message]:
        tap_is_done, deadline = self._last_tap
        tap_is_done.wait(deadline - time.monotonic())
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [
                (name.encode(), value.strip().encode("latin-1")) for name, value in headers
            ]

        no_body: Any = BytesIO()
        with closing(self._django(build_environ(scope, no_body), start_response)) as response:
            return [start, {"type": "http.response.body", "body": b"".join(response)}]
