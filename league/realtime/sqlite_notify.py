"""SQLite cannot say when another process has committed, so that process rings a bell.

A bell is a loopback port, listed in the data folder. A ring carries nothing and may be lost.
"""

import socket
from contextlib import suppress
from pathlib import Path

from django.conf import settings

_HERE = "127.0.0.1"
_A_PORT = "[0-9]*[0-9]"


def notify() -> None:
    with suppress(OSError), _socket() as rope:
        for bell in _folder().glob(_A_PORT):
            rope.sendto(b"", (_HERE, int(bell.name)))


class Listener:
    def __init__(self) -> None:
        self._socket = _socket()
        # On a full disk nobody learns of it, and every wait runs its length.
        with suppress(OSError):
            _folder().mkdir(exist_ok=True)
            _take_down_those_left_behind()
        self._socket.bind((_HERE, 0))
        with suppress(OSError):
            (_folder() / str(self._socket.getsockname()[1])).touch()

    def wait(self, seconds: float) -> None:
        """Until it rings. Several rings count as one."""
        # A selector would need a file descriptor, and a busy process may have none to spare.
        self._socket.settimeout(seconds)
        with suppress(TimeoutError):
            self._socket.recv(1)
        self._socket.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                self._socket.recv(1)


def _take_down_those_left_behind() -> None:
    for bell in _folder().glob(_A_PORT):
        with suppress(OSError), _socket() as probe:
            probe.bind((_HERE, int(bell.name)))
            bell.unlink()


def _socket() -> socket.socket:
    made = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    made.setblocking(False)
    return made


def _folder() -> Path:
    folder: Path = settings.DATA_FOLDER / "bells"
    return folder
