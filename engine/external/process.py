"""A bot's process, and the limits that it runs under."""

import os
import select
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import psutil

from engine.external import limits
from engine.external.base import CpuFault, Fault, HostError, Usage
from engine.external.fork_client import ForkedBot
from engine.external.polling import BusyPoller

_WAIT_SLICE = 0.1
_SECONDS_BETWEEN_CHECKS = 0.5
_SECONDS_TO_FINISH = 0.5
_CHUNK = 65536
# Any quicker deal is far inside the limits, and not worth the cost of measuring.
_SECONDS_WORTH_MEASURING = 0.02


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    folder: Path | None = None
    # A program that its author is trying out gets their environment and terminal.
    is_interactive: bool = False

    def start(self) -> "Process":
        if sys.platform == "win32":
            raise HostError("Bots that are programs need Linux or macOS.")
        clean = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"}
        try:
            process = subprocess.Popen(
                self.command,
                cwd=self.folder,
                env=None if self.is_interactive else clean,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=None if self.is_interactive else subprocess.PIPE,
                bufsize=0,
                process_group=0,  # not a new session, which would escape the worker's low priority
                preexec_fn=partial(set_limits, is_interactive=self.is_interactive),
            )
        except OSError as error:
            program, reason = self.command[0], error.strerror
            if isinstance(error, FileNotFoundError) and Path(self.folder or "", program).is_file():
                reason = "its #! line names a missing program, or ends in a Windows line break"
            raise HostError(f"Cannot start {program}: {reason}.") from None
        return Process(process)


class Process:
    """Exchanges lines with a program. Raises `Fault` when the program breaks a limit."""

    def __init__(self, process: "subprocess.Popen[bytes] | ForkedBot") -> None:
        self._process = process
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        self._errors = self._process.stderr.fileno() if self._process.stderr else None
        self._poller = select.poll()
        self._busy_poller = BusyPoller(self._poller)
        os.set_blocking(self._input, False)
        for pipe in filter(None, (self._output, self._errors)):
            os.set_blocking(pipe, False)
            self._poller.register(pipe, select.POLLIN)
        self._unsent = self._error_tail = b""
        self._measured_at = time.monotonic()
        self._cpu_used, self._memory, self._memory_not_charged = 0.0, 0, 0
        self.renew_allowance()

    def renew_allowance(self, time_scale: float = 1) -> None:
        """Begin a deal, in which the limits on time are multiplied by `time_scale`."""
        self._cpu_left = self._cpu_allowed = limits.CPU_SECONDS * time_scale
        self._waiting_left = self._waiting_allowed = limits.WAITING_SECONDS * time_scale
        self._errors_left = limits.ERROR_BYTES
        self._error_tail = b""

    @property
    def is_near_lifetime_limit(self) -> bool:
        return self._cpu_used > 0.9 * limits.LIFETIME_CPU_SECONDS

    def usage(self) -> Usage:
        """What it has used in this deal."""
        waited = self._waiting_allowed - self._waiting_left
        if waited < _SECONDS_WORTH_MEASURING and self._memory:
            return Usage(waited, waited, self._memory)
        self._measure()
        return Usage(self._cpu_allowed - self._cpu_left, waited, self._memory)

    def printed(self) -> str:
        self._read_errors()
        return self._error_tail.decode(errors="replace").replace("\0", "")

    def tell(self, line: bytes) -> None:
        """Queue a line. It is sent with the next `ask`, which saves waking the program twice."""
        self._unsent += line

    def ask(self, line: bytes) -> bytes:
        self._unsent += line
        answer = b""
        while not answer.endswith(b"\n"):
            self._send()
            answer += self._read()
            if len(answer) > limits.ANSWER_BYTES:
                raise Fault(f"wrote an answer of over {limits.ANSWER_BYTES:,} bytes")
        return answer

    def stop(self, *, gracefully: bool) -> str:
        """End it and all that it started. Returns the last of its error output."""
        process = self._process
        assert process.stdin
        self._send()
        is_asked = not gracefully and self._request_traceback()
        process.stdin.close()
        if gracefully or is_asked:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_FINISH)
        for member in self._process_tree():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        printed = self.printed()
        for pipe in filter(None, (process.stdout, process.stderr)):
            pipe.close()
        return printed

    def _request_traceback(self) -> bool:
        """Ask it to say where it is, and end. Returns false if it cannot."""
        return False

    def _send(self) -> None:
        # A full pipe is tried again while waiting; a closed one shows as the end of its output.
        with suppress(BlockingIOError, BrokenPipeError):
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]

    def _read(self) -> bytes:
        began = time.monotonic()
        ready = self._busy_poller.poll() or self._poller.poll(_WAIT_SLICE * 1000)
        now = time.monotonic()
        # Any time beyond one slice was a delay of this process, so the bot is not charged for it.
        self._waiting_left -= min(now - began, _WAIT_SLICE)
        output = b""
        for pipe, _ in ready:
            if pipe == self._errors:
                self._read_errors()
            elif not (output := os.read(pipe, _CHUNK)):
                raise self._exit_error()
        if self._errors_left < 0:
            raise Fault(f"wrote over {limits.ERROR_BYTES:,} bytes of error output in one deal")
        if self._waiting_left < 0:
            raise Fault(
                f"kept the table waiting for {limits.WAITING_SECONDS} s in one deal "
                "(an answer must end its line, and be flushed)"
            )
        if not ready or now - self._measured_at > min(_SECONDS_BETWEEN_CHECKS, self._cpu_left):
            self._check_limits()
        return output

    def _read_errors(self) -> None:
        if self._errors is None:
            return
        with suppress(BlockingIOError):
            text = os.read(self._errors, _CHUNK)
            self._errors_left -= len(text)
            self._error_tail = (self._error_tail + text)[-limits.ERROR_BYTES_KEPT :]
            if not text:
                self._poller.unregister(self._errors)
                self._errors = None

    def _measure(self) -> int:
        """Update the CPU time and memory used. Returns the number of its processes."""
        self._measured_at = time.monotonic()
        processes, cpu, memory = self._process_tree(), 0.0, -self._memory_not_charged
        for member in processes:
            with suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:4])  # its own, and that of children who have ended
                memory += member.memory_info().rss
        self._cpu_left -= max(cpu - self._cpu_used, 0)
        self._cpu_used, self._memory = max(cpu, self._cpu_used), max(memory, self._memory)
        return len(processes)

    def _check_limits(self) -> None:
        if self._measure() > limits.PROCESSES:
            raise Fault(f"ran more than {limits.PROCESSES} processes")
        if self._memory > limits.MEMORY_BYTES:
            raise Fault(f"used over {limits.MEMORY_BYTES >> 20} MB of memory")
        if self._cpu_left < 0:
            raise CpuFault

    def _process_tree(self) -> list[psutil.Process]:
        if self._process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                head = psutil.Process(self._process.pid)
                return [head, *head.children(recursive=True)]
        return []

    def _exit_error(self) -> Exception:
        # On a busy machine, a killed process closes its pipes long before it has an exit status.
        try:
            status = self._process.wait(max(self._waiting_left, _SECONDS_TO_FINISH))
        except subprocess.TimeoutExpired:
            return Fault("closed its output")
        if status in (-signal.SIGKILL, -signal.SIGTERM):
            # An operator, a shutdown or a machine short of memory. No sandboxed bot can do this.
            return HostError("A bot’s process was stopped from outside.")
        if status < 0:
            return Fault(f"crashed ({signal.strsignal(-status)})")
        return Fault(f"crashed (exit status {status})" if status else "ended without answering")


def set_limits(*, addresses: int | None = None, is_interactive: bool = False) -> None:
    """Limit the calling process, which is about to become a bot.

    With no limit on `addresses`, its data is limited: Node reserves far more than it uses.
    """
    import resource  # not at the top, or the site would not start on Windows

    caps = {resource.RLIMIT_CORE: 0}
    if addresses:
        caps[resource.RLIMIT_AS] = addresses
    else:
        caps[resource.RLIMIT_DATA] = limits.MEMORY_BYTES
    if not is_interactive:
        caps[resource.RLIMIT_CPU] = limits.LIFETIME_CPU_SECONDS
        caps[resource.RLIMIT_NOFILE] = limits.OPEN_FILES
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a worker ignores it, which is inherited
    for kind, most in caps.items():
        with suppress(ValueError):  # this process already has a lower limit
            resource.setrlimit(kind, (most, most))
