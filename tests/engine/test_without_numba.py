"""An uploaded bot has no numba or numpy, and must get the same game."""

import json
import subprocess
import sys

import pytest

from tests.engine.helpers import RULE_SETS
from tests.site import ROOT

pytestmark = pytest.mark.slow

EVERYTHING = """
import itertools, json, pickle, sys, zlib
from engine import *
for number, rules in enumerate(json.load(sys.stdin)):
    players = 3 + number % 14
    deal = Deal.shuffled(players, Rules(**rules), seed=number, number=number)
    bots = list(itertools.islice(itertools.cycle(["counter", "random", "steady"]), players))
    for step in range(number % 40):
        if not deal.is_over:
            deal.play(deal.legal_moves[-1] if step == 7 else deal.suggest(bots[deal.turn]))
    twins = deal.copy(), pickle.loads(pickle.dumps(deal)), deal.view(1).sample(number).copy()
    told = [(each.play_out(bots), each.record(bots).to_json(), each.discards) for each in twins]
    told += deal.view(0), deal.hands, deal.top, replay(twins[0].record(bots)).away
    print(zlib.crc32(repr(told).encode()))
print("numpy" in sys.modules, file=sys.stderr)
"""


def run(*flags, code=EVERYTHING):
    command = [sys.executable, *flags, "-c", code]
    rule_sets = json.dumps([rules.to_dict() for rules in RULE_SETS])
    return subprocess.run(command, cwd=ROOT, input=rule_sets, capture_output=True, text=True)


def test_deals_bots_copies_and_samples_are_the_same_under_each_set_of_rules():
    compiled, plain = run(), run("-S")
    assert (compiled.stderr, plain.stderr) == ("True\n", "False\n")
    assert (plain.stdout, len(set(plain.stdout.split()))) == (compiled.stdout, len(RULE_SETS))


def test_the_bots_that_need_numba_say_so():
    refused = run("-S", code="import engine; engine.Deal.shuffled(3).suggest('expert')")
    assert "Use random, steady or counter." in refused.stderr
