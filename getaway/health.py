"""Whether each part of the site is working."""

import os
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field, replace

import redis
from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest

from games.models import Worker
from games.queue import liveness
from getaway.database import disk_health, faults
from getaway.database.faults import Fault

PARTS = ("database", "queue", "workers", "clock", "disk")
# The key by which a site process says, in a request's ASGI scope, whether its streams work.
STREAMS_ARE_LIVE = "getaway.streams_are_live"
_SECONDS_FOR_THE_QUEUE = 1


@dataclass(frozen=True)
class Health:
    database: bool
    queue: bool
    clock: bool = False
    workers: list[Worker] = field(default_factory=list)
    fault: Fault | None = None
    # Only a site process knows this, and only about itself.
    live_pages: bool | None = None

    @property
    def disk(self) -> bool:
        return self.fault is None

    @property
    def nights_work(self) -> bool:
        """The queue, workers and clock are not needed to record a night."""
        return self.database and self.disk and self.live_pages is not False

    @property
    def parts(self) -> dict[str, str]:
        names = PARTS if self.live_pages is None else (*PARTS, "live_pages")
        return {name: "ok" if getattr(self, name) else "down" for name in names}

    @property
    def status(self) -> str:
        if not self.nights_work:
            return "down"
        return "degraded" if "down" in self.parts.values() else "ok"


def check(*, by_writing: bool = False) -> Health:
    queue = _queue_is_reachable()
    try:
        is_running, workers = liveness.is_clock_running(), list(Worker.objects.alive())
    except DatabaseError as error:
        return Health(False, queue, fault=faults.cause_of(error))
    fault = disk_health.check(by_writing=by_writing)
    return Health(fault != Fault.DAMAGED, queue, is_running, workers, fault)


def check_for(request: HttpRequest) -> Health:
    """Also checks the live pages of the process that serves this request."""
    return replace(check(), live_pages=request.META.get("asgi.scope", {}).get(STREAMS_ARE_LIVE))


def sqlite_version() -> str | None:
    return None if settings.DATABASE_URL else sqlite3.sqlite_version


def _queue_is_reachable() -> bool:
    if not settings.REDIS_URL:
        return os.access(settings.DATA_FOLDER, os.W_OK)
    timeouts = dict.fromkeys(["socket_timeout", "socket_connect_timeout"], _SECONDS_FOR_THE_QUEUE)
    with suppress(redis.RedisError), redis.Redis.from_url(settings.REDIS_URL, **timeouts) as server:
        return bool(server.ping())
    return False
