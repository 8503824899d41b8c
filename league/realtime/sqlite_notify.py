"""A stand-in for PostgreSQL's LISTEN and NOTIFY, which SQLite lacks.

Each receiver opens a UDP port on loopback, and makes a file of that name in the data folder.
A notification is an empty datagram to each of those ports. It may be lost.
"""

import socket
from contextlib import suppress
from pathlib import Path

from django.conf import settings

_LOOPBACK = "127.0.0.1"
_PORT_PATTERN = "[0-9]*[0-9]"


def notify() -> None:
    with suppress(OSError), _socket() as sender:
        for port_file in _folder().glob(_PORT_PATTERN):
            sender.sendto(b"", (_LOOPBACK, int(port_file.name)))


class Receiver:
    def __init__(self) -> None:
        self._socket = _socket()
        # On a full disk the port cannot be listed, so every wait runs to its timeout.
        with suppress(OSError):
            _folder().mkdir(exist_ok=True)
            _remove_stale_port_files()
        self._socket.bind((_LOOPBACK, 0))
        with suppress(OSError):
            (_folder() / str(self._socket.getsockname()[1])).touch()

    def wait(self, seconds: float) -> None:
        """Wait for a notification. Several that have arrived count as one."""
        # A selector would need a file descriptor, and a busy process may have none to spare.
        self._socket.settimeout(seconds)
        with suppress(TimeoutError):
            self._socket.recv(1)
        self._socket.setblocking(False)
        with suppress(BlockingIOError):
            while True:
                self._socket.recv(1)


def _remove_stale_port_files() -> None:
    for port_file in _folder().glob(_PORT_PATTERN):
        with suppress(OSError), _socket() as probe:
            probe.bind((_LOOPBACK, int(port_file.name)))
            port_file.unlink()


def _socket() -> socket.socket:
    udp = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    udp.setblocking(False)
    return udp


def _folder() -> Path:
    folder: Path = settings.DATA_FOLDER / "listeners"
    return folder
