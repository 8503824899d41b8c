"""While the engine compiles, its quick functions run as plain Python. They must do the same."""

import ast
import pickle
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import pytest
from numba.core.dispatcher import Dispatcher

from engine import Deal, jit, replay
from engine.bots import BUILT_IN
from engine.compiled_parts import NEEDED_BY_BOT, RULES
from engine.kernel import entry
from league.seating.compiled_part import PLANNER
from tests.engine.helpers import RULE_SETS, players_for, rules_id

QUICK_BOTS = [name for name in BUILT_IN if name not in NEEDED_BY_BOT]
# The bots take it in turns to choose. A network is by far the slowest, so it has fewer turns.
TURNS = [bot for bot in QUICK_BOTS if bot != "grandmaster"] * 4 + ["grandmaster"]
# Between them they have every choice of every rule, with one pack and with two.
SOME_RULE_SETS = RULE_SETS[::7]


def uncompile(monkeypatch):
    for name, function in vars(entry).items():
        if isinstance(function, Dispatcher):
            monkeypatch.setattr(entry, name, partial(jit.run_uncompiled, function.py_func))


def as_a_room_plays(rules, seed):
    """All that a page is told at each move, and the bytes of the deal at its end."""
    players = players_for(rules)
    deal, told = Deal.shuffled(players, rules, seed=seed, dealer=seed % players), []
    while not deal.is_over:
        bot = TURNS[(len(told) + seed) % len(TURNS)]
        # A bot that tries to solve a long ending takes a second over it, as plain Python.
        is_long_ending = len(deal.away) == players - 2 and sum(map(len, deal.hands)) > 6
        move = deal.copy().suggest("counter" if is_long_ending else bot)
        told.append((deal.legal_moves, deal.is_shoot_out, move))
        deal.play(move)
    return told, pickle.dumps(deal), replay(deal.record([""] * players)).history


@pytest.mark.slow
@pytest.mark.filterwarnings("error::RuntimeWarning")  # as numpy gives for an overflow
@pytest.mark.parametrize("rules", SOME_RULE_SETS, ids=rules_id)
def test_the_rules_and_the_quick_bots_play_the_same_as_plain_python(rules, monkeypatch):
    seed = RULE_SETS.index(rules)
    compiled = as_a_room_plays(rules, seed)
    uncompile(monkeypatch)
    assert as_a_room_plays(rules, seed) == compiled


@pytest.mark.parametrize("part", [RULES, PLANNER], ids=lambda part: part.name)
def test_a_part_lists_every_source_that_its_kernel_imports(part):
    """Otherwise an upgrade that changed only such a file would run old machine code."""
    files = {file for source in part.sources for file in list(source.rglob("*.py")) or [source]}
    imported = {
        node.module
        for file in files
        if file.suffix == ".py"
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom) and node.module.startswith(("engine.", "league."))
    }
    unlisted = {name for name in imported if Path(find_spec(name).origin) not in files}
    # None of these holds anything that is compiled, and `jit` counts for every part.
    harmless = {"engine.errors", "engine.jit", "engine.kernel", "engine.compiled_parts"}
    assert unlisted <= harmless | {"league.seating.compiled_part"}
