"""The worker's end of `fork_server`. Each process starts its own server when it first needs one."""

import os
import signal
import socket
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from engine.compiled_parts import RULES
from engine.external.base import HostError

# A request and a process id; then the request again, and a process id or an exit status.
MESSAGE = struct.Struct("ii")
STILL_RUNNING = 256
_SECONDS_BETWEEN_POLLS = 0.001


class Request(IntEnum):
    FORK = 0
    POLL = 1


def start_python(
    program: str, environment: dict[str, str], **streams: Any
) -> "subprocess.Popen[bytes]":
    """A new Python that finds our packages, and knows nothing else of this process."""
    folders = [*map(os.path.abspath, sys.path), str(Path(__file__).parents[2])]
    code = f"import sys; sys.path[:] = {folders!r}; {program}"
    return subprocess.Popen(
        [sys.executable, "-S", "-B", "-u", "-c", code],
        cwd="/",
        env={"LANG": "C.UTF-8", "PYTHONHASHSEED": "0", **environment},
        process_group=0,  # out of reach of Ctrl-C, but still at the worker's low priority
        **streams,
    )


class ForkServer:
    def __init__(self, *, is_confined: bool) -> None:
        self._lock = threading.Lock()
        self._errors = TemporaryFile()  # noqa: SIM115
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._process = start_python(
                f"from engine.external.fork_server import serve; serve({is_confined=})",
                {"NUMBA_CACHE_DIR": str(RULES.folder.parent), "OPENBLAS_NUM_THREADS": "1"},
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=self._errors,
            )
        # The server ends when this socket closes, so no fork of this process may hold it open.
        os.register_at_fork(after_in_child=self._socket.close)

    @property
    def is_usable(self) -> bool:
        return self._socket.fileno() >= 0 and self._process.poll() is None

    def ask(self, request: Request, pid: int = 0, files: Sequence[int] = ()) -> int:
        with self._lock:
            answer = b""
            try:
                if files:
                    socket.send_fds(self._socket, [MESSAGE.pack(request, pid)], files)
                else:
                    self._socket.sendall(MESSAGE.pack(request, pid))
                answer = self._socket.recv(MESSAGE.size)
            except OSError:
                pass
            finally:
                if not answer:  # also after Ctrl-C, or the answer would be taken for the next one
                    self._socket.close()
                    self._process.kill()
                    self._process.wait()
            if not answer:
                self._errors.seek(0)
                last_line = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise HostError(f"The sandbox would not start.\n{last_line}".strip())
            return int(MESSAGE.unpack(answer)[1])


class ForkedBot:
    """As much of `subprocess.Popen` as `Process` uses, for a child of the server."""

    def __init__(self, server: ForkServer, source: bytes) -> None:
        self._server = server
        self.returncode: int | None = None
        their_input, self.stdin = _pipe()
        self.stdout, their_output = _pipe()
        self.stderr, their_errors = _pipe()
        with their_input, their_output, their_errors, TemporaryFile() as source_file:
            source_file.write(source)
            source_file.seek(0)
            theirs = their_input, their_output, their_errors, source_file
            self.pid = server.ask(Request.FORK, files=[each.fileno() for each in theirs])

    def wait(self, timeout: float | None = None) -> int:
        began = time.monotonic()
        while self.returncode is None:
            try:
                status = self._server.ask(Request.POLL, self.pid)
            except HostError:
                status = -signal.SIGKILL  # a bot dies with its server
            if status != STILL_RUNNING:
                self.returncode = status
            elif timeout is not None and time.monotonic() - began > timeout:
                raise subprocess.TimeoutExpired("a bot", timeout)
            else:
                time.sleep(_SECONDS_BETWEEN_POLLS)
        return self.returncode


def _pipe() -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return os.fdopen(reading, "rb", buffering=0), os.fdopen(writing, "wb", buffering=0)
