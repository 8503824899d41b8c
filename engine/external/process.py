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
from pathlib import Path

import psutil

from engine.external import limits
from engine.external.base import Fault, HostError, Usage
from engine.external.waiting import stay_awake_for

_WAIT_SLICE = 0.1
_SECONDS_BETWEEN_INSPECTIONS = 0.5
_SECONDS_TO_FINISH = 0.5
_CHUNK = 65536
# Any quicker deal is far inside the limits, and not worth the cost of an inspection.
_SECONDS_WORTH_MEASURING = 0.02


@dataclass(frozen=True)
class Launch:
    command: Sequence[str]
    folder: Path | None = None
    pass_fds: Sequence[int] = ()
    # Runtimes such as Node reserve far more addresses than they use, so they cannot have this.
    limits_address_space: bool = False
    # For a program that its author is trying out: their environment and terminal.
    is_attended: bool = False
    # A Python bot, which answers an interrupt with a traceback.
    says_where_it_is: bool = False


class Process:
    """Exchanges lines with a program. Raises `Fault` when the program breaks a limit."""

    def __init__(self, launch: Launch) -> None:
        self._launch, self._process = launch, _start(launch)
        assert self._process.stdin
        assert self._process.stdout
        self._input, self._output = self._process.stdin.fileno(), self._process.stdout.fileno()
        self._errors = self._process.stderr.fileno() if self._process.stderr else None
        self._poller = select.poll()
        os.set_blocking(self._input, False)
        for pipe in filter(None, (self._output, self._errors)):
            os.set_blocking(pipe, False)
            self._poller.register(pipe, select.POLLIN)
        self._unsent = self._error_tail = b""
        self._inspected_at = time.monotonic()
        self._cpu_used, self._memory = 0.0, 0
        self.renew_allowance()

    def renew_allowance(self) -> None:
        self._cpu_left: float = limits.CPU_SECONDS
        self._waiting_left: float = limits.WAITING_SECONDS
        self._errors_left = limits.ERROR_BYTES
        self._error_tail = b""

    @property
    def is_worn_out(self) -> bool:
        return self._cpu_used > 0.9 * limits.LIFETIME_CPU_SECONDS

    def usage(self) -> Usage:
        """In this deal."""
        waited = limits.WAITING_SECONDS - self._waiting_left
        if waited < _SECONDS_WORTH_MEASURING and self._memory:
            return Usage(waited, waited, self._memory)
        self._measure()
        return Usage(limits.CPU_SECONDS - self._cpu_left, waited, self._memory)

    def printed(self) -> str:
        self._read_errors()
        return self._error_tail.decode(errors="replace").replace("\0", "")

    def tell(self, line: bytes) -> None:
        """It goes with the next question, which saves waking the program twice."""
        self._unsent += line

    def ask(self, line: bytes) -> bytes:
        self._unsent += line
        answer = b""
        while not answer.endswith(b"\n"):
            self._send()
            answer += self._listen()
            if len(answer) > limits.ANSWER_BYTES:
                raise Fault(f"wrote an answer of over {limits.ANSWER_BYTES:,} bytes")
        return answer

    def wait_for(self, line: bytes) -> None:
        if self.ask(b"") != line:
            raise Fault("did not start")

    def stop(self, *, politely: bool) -> str:
        """End it and all that it started. Returns the last of its error output."""
        process = self._process
        assert process.stdin
        self._send()
        is_asked = not politely and self._ask_where_it_is()
        process.stdin.close()
        if politely or is_asked:
            with suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_TO_FINISH)
        for member in self._family():
            with suppress(psutil.NoSuchProcess):
                member.kill()
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        printed = self.printed()
        for pipe in filter(None, (process.stdout, process.stderr)):
            pipe.close()
        return printed

    def _ask_where_it_is(self) -> bool:
        if self._launch.says_where_it_is and (family := self._family()):
            with suppress(psutil.Error):
                family[-1].send_signal(signal.SIGINT)
                return True
        return False

    def _send(self) -> None:
        # A full pipe is tried again while waiting; a closed one shows as the end of its output.
        with suppress(BlockingIOError, BrokenPipeError):
            self._unsent = self._unsent[os.write(self._input, self._unsent) :]

    def _listen(self) -> bytes:
        began = time.monotonic()
        ready = stay_awake_for(self._poller) or self._poller.poll(_WAIT_SLICE * 1000)
        now = time.monotonic()
        # Any more than a slice was time in which we were held up ourselves.
        self._waiting_left -= min(now - began, _WAIT_SLICE)
        output = b""
        for pipe, _ in ready:
            if pipe == self._errors:
                self._read_errors()
            elif not (output := os.read(pipe, _CHUNK)):
                raise self._explain_its_end()
        if self._errors_left < 0:
            raise Fault(f"wrote over {limits.ERROR_BYTES:,} bytes of error output in one deal")
        if self._waiting_left < 0:
            raise Fault(
                f"kept the table waiting for {limits.WAITING_SECONDS} s in one deal "
                "(an answer must end its line, and be flushed)"
            )
        if not ready or now - self._inspected_at > _SECONDS_BETWEEN_INSPECTIONS:
            self._inspect()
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
        """Returns how many processes it has."""
        self._inspected_at = time.monotonic()
        family, cpu, memory = self._family(), 0.0, 0
        for member in family:
            with suppress(psutil.Error):
                cpu += sum(member.cpu_times()[:4])  # its own, and that of children who have ended
                memory += member.memory_info().rss
        self._cpu_left -= max(cpu - self._cpu_used, 0)
        self._cpu_used, self._memory = max(cpu, self._cpu_used), max(memory, self._memory)
        return len(family)

    def _inspect(self) -> None:
        if self._measure() > limits.PROCESSES:
            raise Fault(f"ran more than {limits.PROCESSES} processes")
        if self._memory > limits.MEMORY_BYTES:
            raise Fault(f"used over {limits.MEMORY_BYTES >> 20} MB of memory")
        if self._cpu_left < 0:
            raise Fault(f"used over {limits.CPU_SECONDS} s of CPU time in one deal")

    def _family(self) -> list[psutil.Process]:
        if self._process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                head = psutil.Process(self._process.pid)
                return [head, *head.children(recursive=True)]
        return []

    def _explain_its_end(self) -> Exception:
        try:
            status = self._process.wait(_SECONDS_TO_FINISH)
        except subprocess.TimeoutExpired:
            return Fault("closed its output")
        if status in (-signal.SIGKILL, -signal.SIGTERM):
            # An operator, a shutdown or a machine short of memory. No sandboxed bot can do this.
            return HostError("A bot’s process was stopped from outside.")
        if status < 0:
            return Fault(f"crashed ({signal.strsignal(-status)})")
        return Fault(f"crashed (exit status {status})" if status else "ended without answering")


def _start(launch: Launch) -> "subprocess.Popen[bytes]":
    if sys.platform == "win32":
        raise HostError("Bots that are programs need Linux or macOS.")
    import resource  # not at the top, or the site would not start on Windows

    def impose_limits() -> None:
        memory = resource.RLIMIT_AS if launch.limits_address_space else resource.RLIMIT_DATA
        caps = {memory: limits.MEMORY_BYTES, resource.RLIMIT_CORE: 0}
        if not launch.is_attended:
            caps[resource.RLIMIT_CPU] = limits.LIFETIME_CPU_SECONDS
            caps[resource.RLIMIT_NOFILE] = limits.OPEN_FILES
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a worker ignores it, which is inherited
        for kind, most in caps.items():
            with suppress(ValueError):  # we are held to less ourselves
                resource.setrlimit(kind, (most, most))

    clean = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8"}
    try:
        return subprocess.Popen(
            launch.command,
            cwd=launch.folder,
            env=None if launch.is_attended else clean,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if launch.is_attended else subprocess.PIPE,
            bufsize=0,
            pass_fds=launch.pass_fds,
            process_group=0,  # not a new session, which would escape the worker's low priority
            preexec_fn=impose_limits,
        )
    except OSError as error:
        reason = error.strerror
        if (
            isinstance(error, FileNotFoundError)
            and Path(launch.folder or "", launch.command[0]).is_file()
        ):
            reason = "its #! line names a missing program, or ends in a Windows line break"
        raise HostError(f"Cannot start {launch.command[0]}: {reason}.") from None
