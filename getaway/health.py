"""Whether each part of the site is working."""

import os
from contextlib import suppress
from dataclasses import dataclass, field

import redis
from django.conf import settings
from django.db import DatabaseError

from games.models import Worker
from games.queue import clock

PARTS = ("database", "queue", "workers", "clock")
_SECONDS_FOR_THE_QUEUE = 1


@dataclass(frozen=True)
class Health:
    database: bool
    queue: bool
    clock: bool = False
    workers: list[Worker] = field(default_factory=list)

    @property
    def parts(self) -> dict[str, str]:
        return {name: "ok" if getattr(self, name) else "down" for name in PARTS}

    @property
    def status(self) -> str:
        """Nights need only the database. The other parts are for tournaments."""
        if not self.database:
            return "down"
        return "degraded" if "down" in self.parts.values() else "ok"


def check() -> Health:
    queue = _queue_answers()
    try:
        return Health(True, queue, clock.is_running(), list(Worker.objects.alive()))
    except DatabaseError:
        return Health(False, queue)


def _queue_answers() -> bool:
    if not settings.REDIS_URL:
        return os.access(settings.DATA_FOLDER, os.W_OK)
    patience = dict.fromkeys(["socket_timeout", "socket_connect_timeout"], _SECONDS_FOR_THE_QUEUE)
    with suppress(redis.RedisError), redis.Redis.from_url(settings.REDIS_URL, **patience) as server:
        return bool(server.ping())
    return False
