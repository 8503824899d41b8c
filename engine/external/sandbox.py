"""Running a stranger's Python file, in a process that `confinement` has locked in."""

import signal
import subprocess
import sys
from contextlib import suppress

import psutil

from engine.external.base import READY, Fault, HostError
from engine.external.fork_client import ForkedBot, ForkServer, start_python
from engine.external.process import Process

_PROBE = """from engine.external import base, confinement
try: confinement.confine()
except base.HostError as error: sys.exit(str(error))"""

# By whether they confine their children.
_servers: dict[bool, ForkServer] = {}


def start(source: str) -> Process:
    return _started(source, is_confined=True)


def start_unconfined(source: str) -> Process:
    """For an author's own file, where there is no sandbox: only the site's limits and imports."""
    return _started(source, is_confined=False)


def obstacle() -> str:
    """Why uploaded bots cannot run on this machine, if they cannot. It does not load the engine."""
    if sys.platform != "linux":
        return "The sandbox needs Linux."
    probe = start_python(_PROBE, {}, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE)
    complaint = probe.communicate()[1].decode(errors="replace").strip()
    return (complaint or "The sandbox crashed as it started.") if probe.returncode else ""


def _started(source: str, *, is_confined: bool) -> Process:
    if sys.platform == "win32":
        raise HostError("--sandbox needs Linux or macOS.")
    if is_confined not in _servers or not _servers[is_confined].is_usable:
        _servers[is_confined] = ForkServer(is_confined=is_confined)
    process = _Upload(ForkedBot(_servers[is_confined], source.encode()))
    # None of the bot's code has run yet, so a failure is ours.
    try:
        process.load_bot()
    except (Fault, HostError):
        complaint = process.stop(gracefully=False).strip() or "It did not answer."
        raise HostError(f"The sandbox would not start.\n{complaint}") from None
    return process


class _Upload(Process):
    def load_bot(self) -> None:
        """Wait until it is confined, and have it load the bot. What it used till then is free."""
        if self.ask(b"") != READY:
            raise Fault("did not start")
        self._measure()
        self._memory_not_charged, self._memory = self._memory, 0
        self.tell(b"\n")
        self._send()

    def _process_tree(self) -> list[psutil.Process]:
        """It can start no others, and looking for them would mean reading all of /proc."""
        if self._process.returncode is None:
            with suppress(psutil.NoSuchProcess):
                return [psutil.Process(self._process.pid)]
        return []

    def _request_traceback(self) -> bool:
        for process in self._process_tree():
            with suppress(psutil.Error):
                process.send_signal(signal.SIGINT)
                return True
        return False
