"""Each kind of forfeit happens on the site, and then again by the command on the bot's page."""

import shlex
import sys
from unittest.mock import patch

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command
from django.utils.http import parse_header_parameters

from engine.external import limits, sandbox
from games.bots import services as registration
from games.models import Replay, Tournament
from games.queue import batch_runner
from getaway.management.commands import rerun
from tests.games.helpers import bot_that, tournament, upload

pytestmark = pytest.mark.slow

REMEMBERS = "Bot.moves = getattr(Bot, 'moves', 0) + 1"
UPLOADS = {
    "an error": (bot_that("1 / 0"), "raised ZeroDivisionError"),
    "an illegal move": (bot_that("return 'ZZ'"), "its legal moves were"),
    "too slow": (bot_that("while True: pass"), "over 0.5 s of CPU time"),
    "waiting": (bot_that("time.sleep(99)"), "kept the table waiting"),
    "700 MB": (bot_that("bytearray(700 << 20)"), "asked for over 512 MB of memory"),
    "a package": ("import rich\n" + bot_that(), "No module named 'rich'"),
    "a file": (bot_that("open('notes.txt', 'w')"), "Operation not permitted"),
    "the environment": (bot_that("os.environ['GETAWAY_DATA']"), "KeyError"),
    "a thread": (bot_that("__import__('threading').Thread().start()"), "can't start new thread"),
    "printing": (bot_that("print('x' * 2_000_000)"), "bytes of error output"),
    "no bot": ("x = 1", "needs a class with a method move"),
    "earlier deals": (
        bot_that(REMEMBERS, "assert Bot.moves < 150, 'worn'"),
        "AssertionError: worn",
    ),
}
LOWERED_LIMITS = {"too slow": "CPU_SECONDS", "waiting": "WAITING_SECONDS"}
PROGRAMS = {
    "nonsense": ("print('hello', flush=True); input()", "instead of one line"),
    "the environment": ("import os; os.environ['GETAWAY_DATA']", "KeyError"),
    "processes": ("import os, time; [os.fork() for _ in range(4)]; time.sleep(9)", "8 processes"),
}


@pytest.fixture
def operator(host, host_client, batches_of):
    batches_of(1)
    host.is_superuser = True
    host.save()
    return host_client


@pytest.fixture
def forfeit_and_repeat(operator, tmp_path, monkeypatch, capfd):
    """Gives what was said of the forfeit on the site, and then by the command."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rerun, "SECONDS_TO_MEASURE_SPEED", 0.005)

    def both(bot):
        made = tournament("mine", "steady", deals=24, format="gauntlet")
        batch_runner.play_next_batch()
        forfeit = Replay.objects.exclude(fault="").filter(tournament=made).first()
        page = BeautifulSoup(operator.get(bot.get_absolute_url()).text, "html.parser")
        view = operator.get(page.find("a", string="Download its view")["href"])
        _, header = parse_header_parameters(view.headers["Content-Disposition"])
        (tmp_path / header["filename"]).write_bytes(view.content)
        _, *command = shlex.split(page.select_one("article code").text)
        capfd.readouterr()
        with pytest.raises(SystemExit) as stopped:
            call_command(*command)
        said = capfd.readouterr().err
        assert (stopped.value.code, f"it {forfeit.fault}." in said) == (1, True), said
        return forfeit.fault + forfeit.error_output, said

    return both


@pytest.mark.parametrize("kind", UPLOADS)
def test_an_uploads_forfeit(
    kind, operator, forfeit_and_repeat, can_sandbox, batches_of, tmp_path, monkeypatch
):
    source, sign = UPLOADS[kind]
    if kind in LOWERED_LIMITS:
        # The sandbox has to start within the limit on waiting too, so there it stays as it is.
        as_usual = patch.object(limits, "WAITING_SECONDS", limits.WAITING_SECONDS)
        monkeypatch.setattr(sandbox, "_started", as_usual(sandbox._started))
        monkeypatch.setattr(limits, LOWERED_LIMITS[kind], 0.5)
    batches_of(12 if kind == "earlier deals" else 1)
    bot = upload("mine", source)
    (tmp_path / "mine.py").write_bytes(operator.get("/bots/mine/1/source.py").content)
    assert [sign in said for said in forfeit_and_repeat(bot)] == [True, True]


@pytest.mark.parametrize("kind", PROGRAMS)
def test_a_programs_forfeit(kind, forfeit_and_repeat, tmp_path):
    code, sign = PROGRAMS[kind]
    command = [sys.executable, "-c", code]
    bot = registration.register_program(name="mine", command=command, folder=tmp_path)
    Tournament.objects.all().delete()
    assert [sign in said for said in forfeit_and_repeat(bot)] == [True, True]
