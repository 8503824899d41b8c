"""What an upload can and cannot do. Every attempt is aimed at something that the test has made."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest

from engine import Rules
from engine.external import sandbox
from engine.external.base import HostError
from engine.external.program import Program
from tests.engine.test_external_bots import in_process, play, sandboxed
from tests.games.helpers import bot_that
from tests.site import ROOT, is_running, wait_until

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("can_sandbox")]

RESTRICTED_PYTHON = """#!{python}
import ctypes, errno, os, sys, pyseccomp
PR_CAPBSET_DROP = 24
for capability in range(64):
    ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, capability, 0, 0, 0)
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
for name in {refused}:
    calls.add_rule(pyseccomp.ERRNO(errno.EPERM), name)
calls.load()
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""
REFUSED_BY_DOCKER = "unshare setns mount umount2 pivot_root chroot bpf keyctl"


@contextmanager
def restricted(folder, refused):
    """The sandbox starts with no capabilities, no way to gain any, and these calls refused."""
    python = folder / "python"
    python.write_text(RESTRICTED_PYTHON.format(python=sys.executable, refused=refused.split()))
    python.chmod(0o755)
    servers = {}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sandbox, "_servers", servers)
        patch.setattr(sys, "executable", str(python))
        patch.setenv("DATABASE_URL", "a-password")
        yield
    for server in servers.values():
        server._process.kill()
        server._process.wait()


@pytest.fixture(scope="module", autouse=True)
def as_in_compose(tmp_path_factory):
    with restricted(tmp_path_factory.mktemp("compose"), REFUSED_BY_DOCKER):
        yield


def printed_by(source, start=sandbox.start):
    (deal,) = play(partial(Program, partial(start, f"{source}\nraise SystemExit")))
    return deal.incident.error_output


@contextmanager
def idle_upload():
    process = sandbox.start("")
    try:
        yield process._process.pid
    finally:
        process.stop(gracefully=False)


ATTEMPTS = """
open(secret).read()
open(folder + '/new', 'w')
os.stat(secret)
os.open(secret, os.O_PATH)
c('access', secret.encode(), 0)
os.listdir(folder)
os.readlink(folder + '/link')
os.chdir(folder)
os.statvfs(folder)
os.mkdir(folder + '/inner')
os.chmod(secret, 0o640)
os.chown(secret, -1, -1)
os.utime(secret)
os.truncate(secret, 1)
os.listxattr(secret)
os.link(secret, folder + '/other')
os.unlink(folder + '/link')
c('inotify_init')
open(f'/proc/{rival}/cmdline').read()
open(f'/proc/{rival}/environ').read()
socket.create_connection(tcp)
socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', udp)
socket.socket(socket.AF_UNIX).connect(abstract)
socket.socketpair()
os.kill(rival, 0)
c('tgkill', rival, rival, 0)
c('sigqueue', rival, 0, 0)
fcntl.fcntl(0, fcntl.F_SETOWN, rival)
resource.prlimit(rival, resource.RLIMIT_CORE)
resource.prlimit(rival, resource.RLIMIT_CORE, (0, 0))
resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))
os.setpriority(os.PRIO_PROCESS, rival, 19)
os.sched_setaffinity(rival, os.sched_getaffinity(0))
os.sched_getaffinity(rival)
os.getpgid(rival)
time.clock_gettime(~rival << 3 | 2)
os.fork() or os._exit(0)
threading.Thread().start()
c('prctl', 1, 0)
c('shmctl', c('shmget', 0, 4096, 0o600), 0, 0)
c('semctl', c('semget', 0, 1, 0o600), 0, 0)
c('msgctl', c('msgget', 0, 0o600), 0, 0)
c('memfd_create', b'x', 0)
mmap.mmap(-1, 4096, mmap.MAP_SHARED)
os.pipe()
fcntl.flock(0, fcntl.LOCK_SH)
c('syscall', FUTEX, ctypes.byref(ctypes.c_int()), 1, 1)
c('timer_create', 1, None, ctypes.byref(ctypes.c_long()))
signal.raise_signal(signal.SIGWINCH)
""".strip().splitlines()
# Whether these work outside the sandbox depends on the system.
DOUBTFUL_ATTEMPTS = [
    "os.setxattr(secret, 'user.note', b'x')",
    "c('ptrace', 0x4206, rival, 0, 0)",  # PTRACE_SEIZE
    "c('process_vm_readv', rival, None, 0, None, 0, 0)",
    "os.execv(secret, ['secret'])",
]
TRIES_EACH = """
import ctypes, errno, fcntl, json, mmap, os, platform, resource, signal, socket, sys
import threading, time
FUTEX = {'x86_64': 202, 'aarch64': 98}[platform.machine()]
def c(name, *arguments):
    if (result := ctypes.CDLL(None, use_errno=True)[name](*arguments)) < 0:
        raise OSError(ctypes.get_errno(), name)
    return result
def outcome(attempt):
    try:
        exec(attempt)
    except PermissionError as error:
        return 'refused' if error.errno == errno.EPERM else 'denied'
    except Exception as error:
        return 'refused' if 'new thread' in str(error) else type(error).__name__
    return 'done'
print(json.dumps(list(map(outcome, attempts))))
"""


@pytest.fixture
def outcomes(tmp_path):
    """Makes the attempts in one upload, against a folder, sockets and another upload."""
    (secret := tmp_path / "secret").write_text("secret")
    (tmp_path / "link").symlink_to(secret)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"\0getaway-test-{os.getpid()}", family=socket.AF_UNIX) as abstract,
        idle_upload() as rival,
    ):
        udp.bind(("127.0.0.1", 0))
        targets = {"secret": str(secret), "folder": str(tmp_path), "rival": rival}
        targets |= {"tcp": tcp.getsockname(), "udp": udp.getsockname()}
        targets |= {"abstract": abstract.getsockname()}

        def attempt(attempts, start=sandbox.start):
            source = f"globals().update({targets!r}, {attempts=})\n{TRIES_EACH}"
            return dict(zip(attempts, json.loads(printed_by(source, start)), strict=True))

        yield attempt


def test_an_upload_reaches_no_file_network_or_process(outcomes):
    attempts = ATTEMPTS + DOUBTFUL_ATTEMPTS
    assert outcomes(attempts) == dict.fromkeys(attempts, "refused")
    assert outcomes(ATTEMPTS, sandbox.start_unconfined) == dict.fromkeys(ATTEMPTS, "done")


def test_it_cannot_tell_which_files_exist_or_reach_the_compiled_engine(outcomes):
    cache = "sys.modules['engine.compiled_parts'].RULES.folder"
    attempts = ["open(folder + '/missing')", "os.stat(folder + '/missing')", f"os.stat({cache})"]
    assert outcomes(attempts) == dict.fromkeys(attempts, "refused")


def test_landlock_alone_would_keep_it_from_files(tmp_path):
    (secret := tmp_path / "secret").write_text("secret")
    program = (
        "from engine.external import confinement as c; c._forbid_system_calls = lambda: None;"
        f"c.confine(); open({str(secret)!r})"
    )
    said = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True).stderr
    assert b"Permission denied" in said


def test_it_starts_with_no_privileges_descriptors_shared_memory_or_secrets():
    with idle_upload() as pid:
        process = psutil.Process(pid)
        status = Path(f"/proc/{pid}/status").read_text()
        shared = [each for each in process.memory_maps(grouped=False) if each.perms == "rw-s"]
        assert ("CapEff:\t0000000000000000" in status, shared) == (True, [])
        assert (process.num_fds(), process.num_threads()) == (5, 1)
    said = printed_by("import os; print(*sorted(os.environ))")
    assert said == "LANG PYTHONHASHSEED\n"


def test_its_memory_has_nothing_of_the_worker_or_of_an_earlier_upload():
    printed_by("plan = 'a-rivals-plan'")
    process = sandbox.start("plan = 'my-own-plan'; print(); __import__('time').sleep(9)")
    wait_until(process.printed, "the bot to load")
    pid, found = process._process.pid, set()
    with Path(f"/proc/{pid}/mem").open("rb", buffering=0) as memory:
        for area in psutil.Process(pid).memory_maps(grouped=False):
            if area.perms.startswith("rw"):
                start, end = (int(each, 16) for each in area.addr.split("-"))
                content = os.pread(memory.fileno(), end - start, start)
                words = b"a-password", b"a-rivals-plan", b"my-own-plan"
                found |= {word for word in words if word in content}
    process.stop(gracefully=False)
    assert found == {b"my-own-plan"}


def test_what_one_upload_changes_does_not_reach_the_next():
    printed_by("import engine.deal; engine.deal.Deal.copy = None")
    assert printed_by("import engine; print(callable(engine.Deal.copy))") == "True\n"


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("Bot.held = b'x' * (450 << 20); time.sleep(0.3); 1 / 0", "raised ZeroDivisionError"),
        ("bytearray(520 << 20)", "asked for over 512 MB of memory"),
        ("__import__('numpy').ones(1 << 27)", "asked for over 512 MB of memory"),
        ("os.abort()", "crashed (Aborted)"),
        ("sys.exit(3)", "crashed (exit status 3)"),
        ("view.sample(1).suggest('master')", "raised IllegalError"),
        ("import django", "raised ModuleNotFoundError"),
    ],
)
def test_an_uploads_fault_is_named(line, reason):
    (deal,) = play(sandboxed(bot_that(line)))
    assert deal.record.forfeit.reason == reason


def test_it_has_numpy_and_the_standard_library_and_plays_as_it_does_at_home():
    source = bot_that(
        "import asyncio, decimal, hashlib, numpy as np, numpy.polynomial, statistics, zlib",
        "import engine.observing",
        "'é'.encode('cp850'), np.linalg.inv(np.eye(99) @ np.eye(99)), np.fft.fft([1, 2])",
        "engine.Deal.shuffled(4, dealer=np.int32(1)).play_out(['counter'] * 4)",
        "return view.legal_moves[np.random.randint(len(view.legal_moves))]",
    )
    at_home, uploaded = (play(way(source), deals=2) for way in (in_process, sandboxed))
    assert [deal.incident for deal in uploaded] == [None, None]
    assert uploaded == at_home


def test_it_runs_the_compiled_engine_and_is_not_charged_for_loading_it():
    assert (
        printed_by("from engine.kernel import entry; print(len(entry.advance.signatures))") == "1\n"
    )
    bot = sandboxed(bot_that())()
    play(lambda: bot, rules=Rules())
    with idle_upload() as pid:
        loading = sum(psutil.Process(pid).parent().cpu_times()[:2])
    assert bot.usage.cpu_seconds < loading / 2
    assert bot.usage.memory_bytes < 50 << 20


def test_an_upload_dies_with_its_worker():
    program = (
        "import os, time; from engine.external import sandbox;"
        "bot = sandbox.start('import time; time.sleep(99)');"
        "print(bot._process.pid, bot._process._server._process.pid, flush=True); time.sleep(99)"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=ROOT, stdout=subprocess.PIPE
    ) as worker:
        family = list(map(int, worker.stdout.readline().split()))
        assert list(map(is_running, family)) == [True, True]
        worker.kill()
    wait_until(lambda: not any(map(is_running, family)), "the bot and its server to end")


def test_if_the_fork_server_is_killed_no_bot_is_blamed_and_another_server_starts():
    process = sandbox.start(bot_that())
    os.kill(psutil.Process(process._process.pid).ppid(), signal.SIGKILL)
    with pytest.raises(HostError, match="stopped from outside"):
        process.ask(b"")
    process.stop(gracefully=False)
    assert printed_by("print('again')") == "again\n"


def test_where_it_cannot_be_confined_an_upload_does_not_run(tmp_path):
    with restricted(tmp_path, "landlock_create_ruleset"):
        assert "needs Landlock" in sandbox.obstacle()
        with pytest.raises(HostError, match="needs Landlock"):
            sandbox.start(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert not (tmp_path / "ran").exists()
