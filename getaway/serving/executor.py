import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from io import BytesIO
from typing import IO, Any, TypeVar

from a2wsgi.wsgi import build_environ

from getaway.serving.asgi import Message, Scope, Send

T = TypeVar("T")


class Executor:
    """One thread for one kind of short work, so that none of it waits behind a slow page."""

    def __init__(self, django: Any, name: str) -> None:
        self._django, self._thread = django, ThreadPoolExecutor(1, name)

    async def run(self, work: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, *arguments)

    async def serve(self, scope: Scope, send: Send, body: IO[bytes] | None = None) -> None:
        # Build the whole response in one call. a2wsgi makes several, and each would queue again.
        for message in await self.run(self._respond, scope, body or BytesIO()):
            await send(message)

    def _respond(self, scope: Any, body: Any) -> list[Message]:
        start: Message = {"type": "http.response.start"}

        def start_response(status: str, headers: list[tuple[str, str]]) -> None:
            start["status"] = int(status[:3])
            start["headers"] = [
                (name.encode(), value.strip().encode("latin-1")) for name, value in headers
            ]

        with closing(self._django(build_environ(scope, body), start_response)) as response:
            return [start, {"type": "http.response.body", "body": b"".join(response)}]
