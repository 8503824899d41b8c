"""Runs the product's commands as real processes, and talks to them over loopback."""

import atexit
import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import psycopg
import requests

from tests import marks
from tests.forking import FIXED_ORDER_OF_SETS, Fork

ROOT = Path(__file__).parents[1]
PATIENCE = 120
# No test may announce a name on the real network, or change how the real computer sleeps.
QUIET_AT_HOME = {"GETAWAY_LOCAL_NAME": "off", "GETAWAY_KEEP_AWAKE": "off"}
# Below those that the system hands out by itself.
_PORTS = range(21000, 32000)


def wait_until(condition, what):
    """It asks less and less often, because asking takes time from whatever is awaited."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE, f"Gave up waiting for {what}."
        time.sleep(0.05 + waited / 50)
    return result


def free_port():
    """One that stays free until its server starts, and while that server is stopped.

    Holding the UDP port of the same number tells tests in other processes that it is taken.
    """
    for port in _PORTS:
        with ExitStack() as unless_free, suppress(OSError):
            claim = unless_free.enter_context(socket.socket(type=socket.SOCK_DGRAM))
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
            atexit.register(unless_free.pop_all().close)
            return port
    raise OSError("No port is free.")


class Site:
    """Each command is a new Python, as it is for a user."""

    def __init__(self, folder, program=(sys.executable, ROOT / "manage.py"), **environment):
        marks.require("slow", "starts processes")
        self.folder, self.program = folder, list(program)
        self.data = folder / "data"
        self.environment = os.environ | {"GETAWAY_DATA": str(self.data), "DATABASE_URL": ""}
        self.environment |= QUIET_AT_HOME | environment
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}"
        self._started = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self._started:
            process.terminate()
        for process in self._started:
            process.wait(PATIENCE)
            print(process.log.read_text())

    def run(self, *arguments, **options):
        return subprocess.run(
            [*self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            **options,
        )

    def json(self, *arguments):
        result = self.run(*arguments, "--json")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    def python(self, code):
        """What this code prints, when run against the site's database."""
        result = self.run("shell", "--verbosity=0", "--command", code)
        assert result.returncode == 0, result.stderr
        return result.stdout.strip()

    def query(self, sql):
        """Quick enough to catch a batch while it is being played."""
        url = self.environment["DATABASE_URL"]
        connection = psycopg.connect(url) if url else sqlite3.connect(self.data / "getaway.sqlite3")
        with closing(connection):
            return connection.execute(sql).fetchall()

    def can_write(self):
        if self.environment["DATABASE_URL"]:
            return True
        with closing(sqlite3.connect(self.data / "getaway.sqlite3", timeout=0.2)) as connection:
            with suppress(sqlite3.OperationalError):
                return bool(connection.execute("BEGIN IMMEDIATE"))
            return False

    def start(self, *arguments):
        log = self.folder / f"process-{len(self._started)}.log"
        log.write_text("")
        process = self._launch(arguments, stdout=log, stderr=log)
        process.log = log
        self._started.append(process)
        return process

    def _launch(self, arguments, *, stdout, stderr):
        with stdout.open("a") as output, stderr.open("a") as errors:
            return subprocess.Popen(
                [*self.program, *map(str, arguments)],
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=errors,
            )

    def serve(self, *arguments, command="serve"):
        server = self.start(command, "--port", self.port, *arguments)

        def has_started():
            assert server.poll() is None, server.log.read_text()
            return "Ctrl-C" in server.log.read_text()

        wait_until(has_started, "the site to start")
        link = re.search(r"http\S+/join/\S+", server.log.read_text())
        self.set_up_link = link and link[0]
        return server

    def hash_passwords_quickly(self):
        """In each new Python, as in a forked one, for a test that logs in many times."""
        (self.folder / "sitecustomize.py").write_text(
            "from django.contrib.auth.hashers import PBKDF2PasswordHasher as hasher;"
            "hasher.iterations = 1000"
        )
        self.environment["PYTHONPATH"] = str(self.folder)

    def limit_files_to(self, size):
        """As a full disk would, for all that is running. None lifts the limit."""
        limits = (size or psutil.RLIM_INFINITY, psutil.RLIM_INFINITY)
        for process in self._started:
            for pid in (process.pid, *descendants(process.pid)):
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(pid).rlimit(psutil.RLIMIT_FSIZE, limits)

    def new_token(self):
        """For a new operator."""
        return self.python(
            "from league.accounts import tokens;"
            "print(tokens.create(account=Account.objects.create_superuser('script'), name='test'))"
        )

    def request(self, method, path, **options):
        with requests.Session() as session:
            session.trust_env = False  # no proxy
            return session.request(method, self.address + path, timeout=PATIENCE, **options)

    def get(self, path):
        response = self.request("GET", path)
        response.raise_for_status()
        return response.text

    def api(self, token, line, body=None):
        method, path = line.split()
        headers = {"Authorization": f"Bearer {token}"}
        response = self.request(method, f"/api/v1/{path}", json=body, headers=headers)
        assert response.ok, response.text
        return response.json() if response.content else None


class ForkedSite(Site):
    """Its commands start at once. Use `Site` to test what a process inherits or how it starts."""

    def __init__(self, folder, **environment):
        super().__init__(folder, **FIXED_ORDER_OF_SETS | environment)

    def run(self, *arguments):
        with TemporaryDirectory() as folder:
            stdout, stderr = Path(folder, "stdout"), Path(folder, "stderr")
            process = self._launch(arguments, stdout=stdout, stderr=stderr)
            try:
                status = process.wait(PATIENCE)
            finally:
                process.kill()
            output = stdout.read_text(), stderr.read_text()
        return subprocess.CompletedProcess(process.args, status, *output)

    def serve(self, *arguments, command="serve"):
        """In one process, unless the arguments ask for more. Each of those is a new Python."""
        return super().serve("--processes", 1, *arguments, command=command)

    def serve_with_worker(self, processes=1):
        """Quicker than `serve`'s own worker, which is a new Python. Returns the server."""
        server = self.serve("--workers", 0)
        self.start("worker", "--workers", processes)
        return server

    def _launch(self, arguments, *, stdout, stderr):
        command = [*map(str, [*self.program, *arguments])]
        return Fork(command, env=self.environment, cwd=self.folder, stdout=stdout, stderr=stderr)


def descendants(pid):
    """The live processes below this one."""
    try:
        return [child.pid for child in psutil.Process(pid).children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def send(signal, processes):
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, signal)
