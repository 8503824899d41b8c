"""Compiling in the background. A kernel of two lines stands in for the engine where it can."""

import subprocess
import sys
import threading
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import psutil
import pytest

from benchmarks.first_card import play
from games.models import Room
from getaway import supervisor
from getaway.compiling import ALL_PARTS
from tests.site import PATIENCE, ROOT, Site, is_running, wait_until

pytestmark = pytest.mark.slow

TOY_PARTS = """
from pathlib import Path
from engine.code_cache import CompiledPart
TOY = CompiledPart("toy", (Path(__file__).with_name("toy.py"),), "toy:warm_up")
"""
TOY = """
import os, time
from engine.jit import compiled, inlined
from toy_parts import TOY

@inlined
def double(number):
    return 2 * number

@compiled(TOY, is_quick=True)
def quick(number):
    return double(number) + 1

@compiled(TOY)
def slow(number):
    return double(number) + 2

def warm_up():
    quick(1)
    while os.path.exists(os.path.join(os.path.dirname(__file__), "hang")):
        time.sleep(0.01)
    slow(1)
"""
COMPILE = "from getaway import compiling; from toy_parts import TOY; compiling.now([TOY], print)"
# How many of the two functions this process had to compile for itself.
USE = """
import toy
print(toy.quick(1), toy.slow(1), len(toy.quick.stats.cache_misses + toy.slow.stats.cache_misses))
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    (tmp_path / "toy_parts.py").write_text(TOY_PARTS)
    (tmp_path / "toy.py").write_text(TOY)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "compiled"))
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "getaway.settings")
    monkeypatch.setenv("GETAWAY_DATA", str(tmp_path / "data"))
    with ExitStack() as running:

        def start(program):
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
            process = subprocess.Popen([sys.executable, "-u", "-c", program], cwd=ROOT, **pipes)
            running.enter_context(process)
            running.callback(process.kill)
            return process

        yield start


def output_of(process):
    printed = process.communicate(timeout=PATIENCE)[0]
    assert process.returncode == 0
    return printed.splitlines()


def test_a_killed_or_damaged_compile_is_mended_and_only_a_change_compiles_again(start, tmp_path):
    (tmp_path / "hang").touch()
    first = start(COMPILE)
    wait_until(lambda: any(tmp_path.rglob("*.nbc")), "half of it to compile")
    (compiler,) = psutil.Process(first.pid).children()
    first.kill()
    first.wait()
    wait_until(lambda: not is_running(compiler.pid), "the compiler to end")
    (tmp_path / "hang").unlink()

    assert output_of(start(COMPILE))[-1] == "Compiled 1 of 1: the toy."
    assert output_of(start(f"{COMPILE}\n{USE}")) == ["3 4 0"]

    for file in tmp_path.rglob("*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert output_of(start(USE)) == ["3 4 1"]  # both miss, with the same signature

    (tmp_path / "toy.py").write_text(TOY.replace("2 * number", "3 * number"))
    assert output_of(start(f"{COMPILE}\n{USE}"))[-2:] == ["Compiled 1 of 1: the toy.", "4 5 0"]


def test_a_quick_function_answers_meanwhile_and_any_other_waits_for_the_code(start, tmp_path):
    (tmp_path / "hang").touch()
    compiling = start(COMPILE)
    wait_until(lambda: any(tmp_path.rglob("*.nbc")), "half of it to compile")
    user = start(f"import toy; print(toy.quick(1), toy.quick.signatures)\n{USE}\n{USE}")
    assert user.stdout.readline() == "3 []\n"
    (tmp_path / "hang").unlink()
    assert output_of(user) == ["3 4 0"] * 2
    assert output_of(compiling)[-1] == "Compiled 1 of 1: the toy."


def test_a_forked_worker_can_compile_what_its_parent_has_not(start):
    program = "import os, toy; toy.quick(1); os.wait() if os.fork() else print(toy.slow(1))"
    assert output_of(start(program)) == ["4"]


@pytest.mark.parametrize("compiling_ends", ["before", "meanwhile", "never"])
def test_a_process_that_is_put_off_starts_once_and_stops_with_the_site(compiling_ends):
    is_time, happened = threading.Event(), []

    @contextmanager
    def process():
        happened.append("started")
        yield
        happened.append("stopped")

    if compiling_ends == "before":
        is_time.set()
    with supervisor.started_when(is_time, process()):
        assert bool(happened) == is_time.is_set()
        if compiling_ends == "meanwhile":
            is_time.set()
            wait_until(lambda: happened, "it to start")
    assert happened == ([] if compiling_ends == "never" else ["started", "stopped"])


def test_the_demo_with_nothing_compiled_deals_says_what_must_wait_and_is_added_once(
    site, monkeypatch
):
    cache = site.folder / "compiled"
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(cache))
    with ExitStack() as compiling, Site(site.folder) as new:
        for part in ALL_PARTS:
            compiling.enter_context(replace(part).lock())
        new.serve("--workers", 0, "--processes", 1, command="demo")
        assert "Nani" in new.get("/leagues/demo/")
        assert "Queued" in new.get("/tournaments/1/")
        for level in Room.Level.values:
            play(new, level)
        assert "Try today’s puzzle" in new.get("/")
        assert "as soon as the engine has compiled" in new.get("/tournaments/1/")
        for path in ("/puzzle/", "/leagues/demo/rules/lab/?trump=thrown"):
            page = new.request("GET", path)
            assert "still getting ready" in page.text
            assert (page.status_code, page.headers["Refresh"]) == (429, "3")
    assert not any(cache.rglob("*.nbc"))

    standings = site.json("standings", "--league", "demo")["standings"]
    assert len(standings) == 10
    assert sum(row["losses"] for row in standings) > 100
    site.serve("--workers", 0, command="demo")
    assert site.json("standings", "--league", "demo league")["standings"] == standings
