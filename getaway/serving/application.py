from contextlib import nullcontext
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from getaway import health, middleware
from getaway.serving.asgi import Message, Receive, Scope, Send
from getaway.serving.parts import QuickParts
from getaway.serving.proxy import Proxy
from getaway.serving.room_streams import Rooms
from getaway.serving.streams import Streams, tell_versions

STREAM_PATH = "/news/"
THREADS = 8
_BYTES_AT_A_TIME = 64 * 1024


class Application:
    def __init__(self) -> None:
        django: Any = get_wsgi_application()
        self.streams, self._proxy = Streams(), Proxy()
        self._pages: Any = WSGIMiddleware(django, workers=THREADS)
        self._parts, self._rooms = QuickParts(django), Rooms(django)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._proxy.identify_visitor(scope)
        scope[health.STREAMS_ARE_LIVE] = self.streams.are_live
        if scope["path"] == STREAM_PATH:
            await self.streams.serve(scope, receive, send, tell_versions)
        elif Rooms.is_a_stream(scope):
            await self.streams.serve(scope, receive, send, self._rooms.tell)
        elif QuickParts.include(scope):
            await self._parts.serve(scope, send)
        else:
            # Read here, so that a slow phone holds no thread.
            with SpooledTemporaryFile(middleware.MAX_REQUEST_BYTES) as body:
                if await _read(scope, receive, body):
                    await self._serve(scope, send, body)

    async def _serve(self, scope: Scope, send: Send, body: IO[bytes]) -> None:
        if Rooms.is_a_move(scope):
            await self._rooms.lane_for(scope).serve(scope, send, body)
            return
        is_a_tap = scope["method"] == "POST" and scope["path"].endswith("/reports/")
        with self._parts.giving_way() if is_a_tap else nullcontext():
            await self._pages(scope, _from_file(body), send)


async def _read(scope: Scope, receive: Receive, body: IO[bytes]) -> bool:
    """False if the visitor hung up. Past the limit it only counts, and leaves Django to refuse."""
    length, is_more = 0, True
    while is_more and length <= middleware.MAX_IMPORT_BYTES:
        message = await receive()
        if message["type"] == "http.disconnect":
            return False
        length, is_more = length + len(message["body"]), message.get("more_body", False)
        if not middleware.is_too_large(scope["path"], length):
            body.write(message["body"])
    # A chunked request states no length, and Django would take it to be empty.
    others = [pair for pair in scope["headers"] if pair[0] != b"content-length"]
    scope["headers"] = [*others, (b"content-length", b"%d" % length)]
    body.seek(0)
    return True


def _from_file(body: IO[bytes]) -> Receive:
    async def receive() -> Message:
        some = body.read(_BYTES_AT_A_TIME)
        return {"type": "http.request", "body": some, "more_body": len(some) == _BYTES_AT_A_TIME}

    return receive
