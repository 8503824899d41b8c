import re
from http import HTTPStatus
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from a2wsgi import WSGIMiddleware
from django.core.wsgi import get_wsgi_application

from getaway import health, middleware
from getaway.serving.asgi import Message, Receive, Scope, Send, header, refuse
from getaway.serving.executor import Executor
from getaway.serving.night_streams import NightStreams
from getaway.serving.proxy import Proxy
from getaway.serving.room_streams import RoomStreams, room_code_in
from getaway.serving.streams import Streams, send_versions
from getaway.tunnel import gate

STREAM_PATH, HEALTH_PATH = "/news/", "/healthz"
_ROOM_STREAM = re.compile(r"/play/\w+/news/")
_ROOM_MOVES = re.compile(r"/play/\w+/moves/")
_NIGHT_STREAM = re.compile(r"/(play/night/[0-9]+|tv/[-\w]+/table)/news/")
THREADS = 8
_BYTES_AT_A_TIME = 64 * 1024
# Parts of a live page that many phones fetch at once. They are served by one thread of their own,
# so that the first request fills the cache for the rest, and none waits behind a slow page.
_POPULAR_PARTS = ("pad", "tonight")


class Application:
    def __init__(self) -> None:
        django: Any = get_wsgi_application()
        self.streams, self._proxy = Streams(), Proxy()
        self._pages: Any = WSGIMiddleware(django, workers=THREADS)
        self._parts, self._rooms = Executor(django, "parts"), RoomStreams(django)
        self._nights = NightStreams(self.streams.hub, self._rooms)
        # During a huge import, every other thread may be waiting to write.
        self._health = Executor(django, "health")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if not gate.is_through_the_tunnel(scope):
            await self._proxy.identify_visitor(scope)
        elif not gate.admit(scope):
            await refuse(send, HTTPStatus.SERVICE_UNAVAILABLE)
            return
        scope[health.STREAMS_ARE_LIVE] = self.streams.are_live
        if scope["path"] == STREAM_PATH:
            await self.streams.serve(scope, receive, send, send_versions)
        elif _ROOM_STREAM.fullmatch(scope["path"]):
            await self.streams.serve(scope, receive, send, self._rooms.send_tables)
        elif _NIGHT_STREAM.fullmatch(scope["path"]):
            await self.streams.serve(scope, receive, send, self._nights.send_screens)
        elif scope["path"] == HEALTH_PATH and scope["method"] == "GET":
            await self._health.serve(scope, send)
        elif _is_for_a_popular_part(scope):
            await self._parts.serve(scope, send)
        else:
            # Read here, so that a slow phone holds no thread.
            with SpooledTemporaryFile(middleware.MAX_REQUEST_BYTES) as body:
                if await _read_body(scope, receive, body):
                    await self._serve_with_body(scope, send, body)

    async def _serve_with_body(self, scope: Scope, send: Send, body: IO[bytes]) -> None:
        if _ROOM_MOVES.fullmatch(scope["path"]):
            await self._rooms.executor_for(room_code_in(scope)).serve(scope, send, body)
        else:
            await self._pages(scope, _from_file(body), send)


def _is_for_a_popular_part(scope: Scope) -> bool:
    part = header(scope, b"live-part").partition("-")[0]
    return scope["method"] == "GET" and part in _POPULAR_PARTS


async def _read_body(scope: Scope, receive: Receive, body: IO[bytes]) -> bool:
    """Read the request's body. Returns False if the client disconnected.

    Bytes past the size limit are counted but not kept, and the middleware then refuses the request.
    """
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
        chunk = body.read(_BYTES_AT_A_TIME)
        return {"type": "http.request", "body": chunk, "more_body": len(chunk) == _BYTES_AT_A_TIME}

    return receive
