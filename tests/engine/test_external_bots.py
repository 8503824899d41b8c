"""The protocol, the limits and the sandbox, with real processes."""

import json
import os
import sys
import time
from functools import partial

import pytest

from engine import Deal, Rules, UnreadableError, replay
from engine.external import limits, protocol, python_bot, sandbox
from engine.external.base import HostError
from engine.external.message_reader import read_transcript
from engine.external.process import Launch, Process
from engine.external.program import Program
from engine.series import Contestant, Series
from tests.engine.helpers import RULE_SETS, players_for, rules_id
from tests.games.helpers import DUCKER, bot_that
from tests.site import ROOT, descendants, is_running

BUSY_RULES = Rules(take_hand="any_time", empty_lead="take_card", trump="thrown")


def in_process(source):
    return partial(python_bot.InProcess, python_bot.load(source.encode(), "bot.py"))


def sandboxed(source):
    return partial(Program, partial(sandbox.start, source))


def program(*command):
    return partial(Program, Launch(command).start)


def script(*lines):
    return program(sys.executable, "-c", "\n".join(["import os, sys, time", *lines]))


def play(launcher, *, deals=1, copies=1, rules=BUSY_RULES):
    bots = [Contestant("mine", launcher)] * copies + ["steady", "random"]
    with Series.at_one_table(bots, rules, seed=1) as table:
        return table.play(range(deals), keep=range(deals))


@pytest.mark.slow
def test_the_examples_play_alike_in_process_in_the_sandbox_and_in_node(can_sandbox, node):
    ways = [in_process(DUCKER), sandboxed(DUCKER), program("node", ROOT / "examples/ducker.js")]
    first, *others = ([deal.record for deal in play(way, deals=20, copies=2)] for way in ways)
    assert others == [first, first]
    assert not any(record.forfeit for record in first)


@pytest.mark.parametrize("rules", RULE_SETS, ids=rules_id)
def test_the_protocol_carries_a_seats_whole_view(rules):
    deal = Deal.shuffled(players_for(rules), rules, seed=2)
    views = [deal.view(1)]
    while not deal.is_over:
        if deal.turn == 1:
            views.append(deal.view(1))
        deal.play(deal.legal_moves[-(len(deal.history) % 31 == 30)])
    (told,) = read_transcript(protocol.transcript(views, seed=9))
    assert (told.as_dealt.hand, told.decisions, told.seed) == (views[0].hand, views[1:], 9)


def test_the_protocol_tells_nothing_of_other_hands():
    hands = list(Deal.shuffled(4, seed=1).hands)
    opener = next(seat for seat, hand in enumerate(hands) if "AS" in map(str, hand))
    hands.insert(0, hands.pop(opener))
    told = set()
    for others in (hands[1:], hands[:0:-1]):
        view = Deal.from_hands([hands[0], *others], dealer=3, opener=0).view(0)
        told.add(protocol.transcript([view, view], seed=1))
    assert len(told) == 1


def test_the_messages_of_version_1_keep_their_keys():
    view, writer = Deal.shuffled(3, seed=1).view(0), protocol.MessageWriter()
    lines = writer.deal(view, 1), writer.move(view), writer.end(view, 0)
    assert [" ".join(json.loads(line)) for line in lines] == [
        "type protocol seat players dealer rules seed hand hand_sizes",
        "type legal_moves hand trick leader trump hand_sizes away events",
        "type loser away events",
    ]


@pytest.mark.slow
def test_a_bot_that_uses_chance_is_repeatable_and_the_same_anywhere(can_sandbox):
    source = bot_that("return random.choice(view.legal_moves)")
    assert play(in_process(source), deals=5) == play(sandboxed(source), deals=5)


@pytest.fixture
def tight_limits(monkeypatch):
    monkeypatch.setattr(limits, "CPU_SECONDS", 0.4)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["sys.exit(3)"], "crashed (exit status 3)"),
        (["os.abort()"], "crashed (Aborted)"),
        (["pass"], "ended without answering"),
        (["while True: pass"], "used over 0.4 s of CPU time"),
        (["while True: print('x' * 999, end='')"], "wrote an answer of over 4,096 bytes"),
        (["while True: print('x' * 999, file=sys.stderr)"], "bytes of error output"),
        (["print('hello', flush=True)", "time.sleep(99)"], "wrote 'hello' instead of one line"),
        (
            ["""print('{"move": "take it"}', flush=True)""", "time.sleep(99)"],
            "its legal moves were",
        ),
        (["""print('{"move": [[]]}', flush=True)""", "time.sleep(99)"], "answered [[]]"),
        (["bytearray(1 << 30)"], "crashed (exit status 1)"),
        (["for _ in range(4): os.fork()", "time.sleep(99)"], "ran more than 8 processes"),
    ],
)
def test_a_fault_forfeits_the_deal_and_leaves_no_process(tight_limits, lines, reason):
    before = set(descendants(os.getpid()))
    (deal,) = play(script(*lines))
    assert reason in deal.record.forfeit.reason
    assert (deal.record.loser, replay(deal.record).turn) == (0, 0)
    assert len(deal.incident.error_output) <= limits.ERROR_BYTES_KEPT
    assert not any(map(is_running, set(descendants(os.getpid())) - before))


@pytest.mark.slow
def test_a_bot_that_hangs_without_using_the_processor_meets_the_backstop(monkeypatch):
    monkeypatch.setattr(limits, "WAITING_SECONDS", 0.5)
    (deal,) = play(script("time.sleep(99)"))
    assert "kept the table waiting" in deal.record.forfeit.reason


@pytest.mark.slow
def test_a_bot_is_blamed_for_closing_its_output_only_if_it_lives_on(monkeypatch):
    monkeypatch.setattr("engine.external.process._SECONDS_TO_FINISH", 0)
    with pytest.raises(HostError):
        play(script("os.close(1)", "time.sleep(0.1)", "os.kill(os.getpid(), 9)"))
    monkeypatch.setattr(limits, "WAITING_SECONDS", 1)
    (deal,) = play(script("os.close(1)", "time.sleep(99)"))
    assert deal.record.forfeit.reason == "closed its output"


@pytest.mark.slow
@pytest.mark.parametrize("launcher", [script("os.kill(os.getpid(), 9)"), program("/no/such/bot")])
def test_a_bot_that_is_killed_or_cannot_be_started_is_not_blamed(launcher):
    with pytest.raises(HostError):
        play(launcher)


@pytest.mark.slow
def test_a_program_gets_a_clean_environment(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "secret")
    (deal,) = play(script("sys.exit(' '.join(sorted(os.environ)))"))
    assert deal.incident.error_output == "LANG PATH\n"


@pytest.mark.parametrize(
    ("source", "objection"),
    [
        ("def move(view): pass", "needs a class with a method move"),
        (bot_that() + "class Other:\n    move = print", "several bots: Bot, Other"),
    ],
)
def test_a_file_must_hold_one_bot(source, objection):
    with pytest.raises(UnreadableError, match=objection):
        in_process(source)


@pytest.mark.slow
def test_an_upload_can_search_and_plays_as_it_does_at_home(can_sandbox):
    source = "from engine import *\n" + (ROOT / "examples/searcher.py").read_text()
    (at_home,), (on_the_site,) = play(in_process(source)), play(sandboxed(source))
    assert (on_the_site.incident, on_the_site.record) == (None, at_home.record)


@pytest.mark.slow
def test_a_bot_that_runs_out_of_time_is_shown_where_it_was(can_sandbox, tight_limits):
    (deal,) = play(sandboxed(bot_that("while True: pass")))
    assert 'stopped here:\n  File "/bot.py", line 4, in move' in deal.incident.error_output


@pytest.mark.slow
def test_each_deal_has_only_what_its_loser_printed_in_it(can_sandbox):
    source = bot_that("print('holding', len(view.hand), 'after', len(view.history))")
    played = play(sandboxed(source), deals=8, rules=Rules())
    assert {bool(deal.printed) == (deal.record.loser == 0) for deal in played} == {True}
    lost = [deal for deal in played if deal.printed]
    assert len(lost) > 1
    for deal in lost:
        own_moves = sum(move[:2] == (0, "play") for move in deal.record.moves)
        assert len(deal.printed.splitlines()) == own_moves


@pytest.mark.slow
def test_a_process_is_replaced_before_it_meets_its_lifetime(can_sandbox, monkeypatch):
    monkeypatch.setattr(limits, "LIFETIME_CPU_SECONDS", 1)
    monkeypatch.setattr(
        Process, "is_near_lifetime_limit", property(lambda self: self._cpu_used > 0.4)
    )
    busy = bot_that(
        "until = time.process_time() + 0.005", "while time.process_time() < until: pass"
    )
    assert not any(deal.incident for deal in play(sandboxed(busy), deals=12, rules=Rules()))


@pytest.mark.slow
def test_a_script_saved_on_windows_is_explained(tmp_path):
    (tmp_path / "bot").write_bytes(b"#!/bin/sh\r\n")
    (tmp_path / "bot").chmod(0o755)
    with pytest.raises(HostError, match="Windows line break"):
        play(program(tmp_path / "bot"))


@pytest.mark.slow
def test_a_bot_that_fails_as_it_loads_says_nothing_until_it_is_asked(can_sandbox):
    process = sandbox.start("1 / 0")
    time.sleep(0.3)
    assert process.printed() == ""
    assert b"ZeroDivisionError" in process.ask(b"{}\n")
    assert "line 1" in process.stop(gracefully=False)
