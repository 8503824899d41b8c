"""Whether each part of the site is working."""

import os
import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field

import redis
from django.conf import settings
from django.db import DatabaseError

from games.models import Worker
from games.queue import clock
from getaway.database import disk, faults
from getaway.database.faults import Fault

PARTS = ("database", "queue", "workers", "clock", "disk")
_SECONDS_FOR_THE_QUEUE = 1
_LAST_SQLITE_WITH_THE_WAL_FAULT = (3, 51, 2)


@dataclass(frozen=True)
class Health:
    database: bool
    queue: bool
    clock: bool = False
    workers: list[Worker] = field(default_factory=list)
    fault: Fault | None = None

    @property
    def disk(self) -> bool:
        return self.fault is None

    @property
    def nights_work(self) -> bool:
        """The other parts are for tournaments."""
        return self.database and self.disk

    @property
    def parts(self) -> dict[str, str]:
        return {name: "ok" if getattr(self, name) else "down" for name in PARTS}

    @property
    def status(self) -> str:
        if not self.nights_work:
            return "down"
        return "degraded" if "down" in self.parts.values() else "ok"


def check(*, by_writing: bool = False) -> Health:
    queue = _queue_answers()
    try:
        is_running, workers = clock.is_running(), list(Worker.objects.alive())
    except DatabaseError as error:
        return Health(False, queue, fault=faults.behind(error))
    fault = disk.fault(by_writing=by_writing)
    return Health(fault != Fault.DAMAGED, queue, is_running, workers, fault)


def sqlite_version() -> str | None:
    return None if settings.DATABASE_URL else sqlite3.sqlite_version


def sqlite_warning() -> str | None:
    if settings.DATABASE_URL or sqlite3.sqlite_version_info > _LAST_SQLITE_WITH_THE_WAL_FAULT:
        return None
    return (
        "Versions up to 3.51.2 have a rare fault in resetting the write-ahead log, which can "
        "damage the database. Use a Python with a newer SQLite when you can, and keep backups."
    )


def _queue_answers() -> bool:
    if not settings.REDIS_URL:
        return os.access(settings.DATA_FOLDER, os.W_OK)
    patience = dict.fromkeys(["socket_timeout", "socket_connect_timeout"], _SECONDS_FOR_THE_QUEUE)
    with suppress(redis.RedisError), redis.Redis.from_url(settings.REDIS_URL, **patience) as server:
        return bool(server.ping())
    return False
