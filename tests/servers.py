"""A Redis and a PostgreSQL of a test's own, on loopback, that it may stop and start."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from signal import SIGCONT, SIGSTOP

from tests import needs
from tests.site import descendants, free_port, send, wait_until


class Redis:
    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        """Always empty."""
        command = [
            needs.REDIS_SERVER,
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
        ]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_until(self._answers, "Redis")

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


class Postgres:
    # It refuses to run as root.
    USER = "postgres" if os.name == "posix" and os.geteuid() == 0 else None

    def __init__(self, copy_of=None):
        """New, or from the data folder of another that has stopped."""
        self._original = copy_of

    def __enter__(self):
        self.port, self.folder = free_port(), Path(tempfile.mkdtemp(prefix="getaway-postgres-"))
        self.url = f"postgresql://getaway@127.0.0.1:{self.port}/postgres"
        self.data = self.folder / "data"
        if self.USER:
            shutil.chown(self.folder, self.USER)
        if self._original:
            subprocess.run(["cp", "-a", self._original, self.data], check=True)
        else:
            self._control("init", "-o", "--username getaway --auth trust --encoding UTF8 --no-sync")
        self.start()
        return self

    def __exit__(self, *error):
        if (self.data / "postmaster.pid").exists():
            self.kill()
        shutil.rmtree(self.folder)

    def start(self):
        options = f"-h 127.0.0.1 -p {self.port} -k {self.folder}"
        self._control("start", "--wait", "--log", "log", "-o", options)

    def stop(self):
        self._control("stop")

    def kill(self):
        self._control("stop", "--mode", "immediate")

    @contextmanager
    def frozen(self):
        """Its connections stay open, and nothing answers on them."""
        main = int((self.data / "postmaster.pid").read_text().split()[0])
        send(SIGSTOP, [main])
        send(SIGSTOP, children := descendants(main))
        try:
            yield
        finally:
            send(SIGCONT, [*children, main])

    def _control(self, *arguments):
        command = [needs.PG_CTL, "--silent", "-D", "data", *arguments]
        subprocess.run(command, cwd=self.folder, user=self.USER, check=True)
