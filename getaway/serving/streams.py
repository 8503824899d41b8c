"""Server-sent events. They bypass Django's middleware, so the access checks and limits are here."""

import asyncio
import json
from collections import Counter
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from http import HTTPStatus
from typing import TypeAlias
from urllib.parse import parse_qs

from django.conf import settings
from django.db import Error
from django.http.request import split_domain_port, validate_host

from getaway.serving.asgi import Receive, Scope, Send, header, refuse
from getaway.serving.pubsub import Hub, Listener
from league.common import throttling
from league.realtime import subscriptions
from league.realtime.topics import Versions

# For each process. All the phones in a hall may share one address.
MOST_STREAMS = 4_000
MOST_FROM_AN_ADDRESS = 2_000
# A page that hears nothing for much longer knows that its stream has died.
SECONDS_A_HEARTBEAT = 20
_SECONDS_BETWEEN_CHECKS = 1

_HEADERS = [
    (b"content-type", b"text/event-stream"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),  # or nginx holds events back
]


Sending: TypeAlias = Coroutine[None, None, None]
Sender: TypeAlias = Callable[[Scope, Listener, Send], Sending]


class Streams:
    def __init__(self) -> None:
        self.hub = Hub()
        self._open: Counter[str] = Counter()
        self._senders: set[asyncio.Task[None]] = set()
        self._watchdog: asyncio.Task[None] | None = None

    @property
    def are_live(self) -> bool:
        return not self.hub.is_stalled

    async def serve(self, scope: Scope, receive: Receive, send: Send, sender: Sender) -> None:
        domain, _ = split_domain_port(header(scope, b"host"))
        if scope["method"] != "GET" or not validate_host(domain, settings.ALLOWED_HOSTS):
            return await refuse(send, HTTPStatus.BAD_REQUEST)
        query = parse_qs(scope["query_string"].decode("latin-1"))
        if not (wanted := subscriptions.verify(query.get("ticket", []))):
            return await refuse(send, HTTPStatus.FORBIDDEN)
        address = throttling.client_key(scope["client"][0] if scope["client"] else "")
        if self._open[address] >= MOST_FROM_AN_ADDRESS or self._open.total() >= MOST_STREAMS:
            return await refuse(send, HTTPStatus.TOO_MANY_REQUESTS)
        if not self.are_live:
            return await refuse(send, HTTPStatus.SERVICE_UNAVAILABLE)

        self._open[address] += 1
        try:
            async with self.hub.listening(wanted) as listener:
                await self._stream(partial(sender, scope, listener, send), receive, send)
        except Error:
            await refuse(send, HTTPStatus.SERVICE_UNAVAILABLE)
        finally:
            self._open[address] -= 1
            if not self._open[address]:
                del self._open[address]

    def end_all(self) -> None:
        for sender in self._senders:
            sender.cancel()

    async def _end_all_if_stalled(self) -> None:
        """Heartbeats would make pages seem up to date. Without a stream, they poll instead."""
        while self._senders:
            if not self.are_live:
                self.end_all()
            await asyncio.sleep(_SECONDS_BETWEEN_CHECKS)

    async def _stream(self, start: Callable[[], Sending], receive: Receive, send: Send) -> None:
        await send({"type": "http.response.start", "status": HTTPStatus.OK, "headers": _HEADERS})
        sender = asyncio.create_task(start())
        disconnect = asyncio.create_task(_wait_for_disconnect(receive))
        self._senders.add(sender)
        if self._watchdog is None or self._watchdog.done():
            self._watchdog = asyncio.create_task(self._end_all_if_stalled())
        try:
            await asyncio.wait(
                [sender, disconnect],
                timeout=subscriptions.LIFETIME.total_seconds(),
                return_when=asyncio.FIRST_COMPLETED,
            )
        finally:
            self._senders.remove(sender)
            sender.cancel()
            disconnect.cancel()
        await send({"type": "http.response.body"})


async def send_versions(scope: Scope, listener: Listener, send: Send) -> None:
    """An event with no versions in it is the heartbeat."""
    while True:
        await send_event(send, json.dumps(await wait_for_updates(listener, SECONDS_A_HEARTBEAT)))


async def wait_for_updates(listener: Listener, seconds: float) -> Versions:
    """Wait for new versions. The result is empty if none came within `seconds`."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await listener.has_updates.wait()
    listener.has_updates.clear()
    updates, listener.updates = listener.updates, {}
    return updates


def seconds_until(due: float, now: float) -> float:
    """Or until the next heartbeat. It adds a moment, because a timer may fire early."""
    return min(due - now + 0.005, SECONDS_A_HEARTBEAT)


async def send_table(send: Send, table: str) -> None:
    """With no table to send, this sends a heartbeat."""
    await send_event(send, table or "{}", "table" if table else "")


async def send_event(send: Send, data: str, kind: str = "") -> None:
    event = f"event: {kind}\ndata: {data}\n\n" if kind else f"data: {data}\n\n"
    await send({"type": "http.response.body", "body": event.encode(), "more_body": True})


async def _wait_for_disconnect(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
