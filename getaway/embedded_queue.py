"""A broker that needs no server: each message is a file in a folder.

kombu's own file transport lets a reader see a message before it has been written, which kills
the worker. Here a message appears by renaming, and belongs to whoever manages to delete it.
"""

import os
import time
import uuid
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

from getaway import data_folder
from league.common.state_files import write_atomically

BUSY_POLL_SECONDS, IDLE_POLL_SECONDS = 0.05, 0.4
SECONDS_UNTIL_IDLE = 10


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        folder = self._root / queue
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / f"{time.time_ns()}-{uuid.uuid4().hex}.json", json.dumps(message))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in self._files(queue):
            # Another worker took it or, on Windows, has it open; or a power cut left it empty.
            with suppress(FileNotFoundError, PermissionError, ValueError):
                content = file.read_bytes()
                file.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._files(queue))

    def _purge(self, queue: str) -> int:
        files = self._files(queue)
        for file in files:
            with suppress(FileNotFoundError, PermissionError):
                file.unlink()
        return len(files)

    def _files(self, queue: str) -> list[Path]:
        # An idle worker does little else, and `Path.glob` takes several times as long.
        folder = f"{self._root}/{queue}"
        try:
            names = os.listdir(folder)  # noqa: PTH208
        except FileNotFoundError:
            return []
        return [Path(folder, name) for name in sorted(names) if name.endswith(".json")]

    @cached_property
    def _root(self) -> Path:
        return data_folder.path() / "queue"


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "embedded"
    _busy_until = 0.0

    def drain_events(self, connection: Any, *args: Any, **options: Any) -> None:
        is_busy = time.monotonic() < self._busy_until
        self.polling_interval = BUSY_POLL_SECONDS if is_busy else IDLE_POLL_SECONDS
        super().drain_events(connection, *args, **options)  # raises if no message comes
        self._busy_until = time.monotonic() + SECONDS_UNTIL_IDLE
