"""A broker that needs no server: each message is a file in a folder.

kombu's own file transport lets a reader see a message before it has been written, which kills
the worker. Here a message appears by renaming, and belongs to whoever manages to delete it.
"""

import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

from getaway import data_folder


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **options: Any) -> None:
        folder = self._folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder / f"{time.time_ns()}-{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in self._files(queue):
            # Another worker took it, or a power cut left it empty.
            with suppress(FileNotFoundError, ValueError):
                content = file.read_bytes()
                file.unlink()
                return json.loads(content)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._files(queue))

    def _purge(self, queue: str) -> int:
        files = self._files(queue)
        for file in files:
            file.unlink(missing_ok=True)
        return len(files)

    def _files(self, queue: str) -> list[Path]:
        return sorted(self._folder(queue).glob("*.json"))

    def _folder(self, queue: str) -> Path:
        return data_folder.path() / "queue" / queue


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "embedded"
    polling_interval = 0.05
