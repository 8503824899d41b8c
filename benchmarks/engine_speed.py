"""The engine's speed beside others': `python -m benchmarks.engine_speed`.

It needs a C compiler and `pip install open_spiel`. Every ratio is the median of paired runs.
"""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pyspiel

from engine import Deal, Rules, series
from engine.rules import CHOICES, MAX_PLAYERS, MIN_PLAYERS, STANDARD
from engine.series import Series
from engine.tally import CARDS_PLAYED
from tests.engine.oracle import Oracle

RUNS = 7
CARDS_A_RANDOM_DEAL = 77.2
CARDS_A_DEAL_OF_HEARTS = 52
SIMULATE = [sys.executable, "-m", "getaway", "simulate", *["random"] * 4, "--json"]

Speed = Callable[[], float]


class Figure(NamedTuple):
    what: str
    value: float
    least: float = 0
    most: float = float("inf")


def simulate() -> float:
    result = json.loads(subprocess.check_output([*SIMULATE, "--deals=1000000"]))
    return float(result["deals"] / result["seconds"] * CARDS_A_RANDOM_DEAL)


def yardstick(program: Path) -> float:
    return (
        float(subprocess.check_output([program], stderr=subprocess.DEVNULL)) * CARDS_A_RANDOM_DEAL
    )


def engine(bot: str = "random", players: int = 4, rules: Rules = STANDARD) -> float:
    table, began = Series.at_one_table([bot] * players, rules, 1), time.perf_counter()
    table.play(range(50_000))
    return float(table.tally.totals[:, CARDS_PLAYED].sum() / (time.perf_counter() - began))


def open_spiel(deals: int = 10_000) -> float:
    game = pyspiel.load_game("hearts", {"pass_cards": False})
    bots, began = [pyspiel.make_uniform_random_bot(n, n) for n in range(4)], time.perf_counter()
    for seed in range(deals):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return deals * CARDS_A_DEAL_OF_HEARTS / (time.perf_counter() - began)


def oracle(deals: int = 500) -> float:
    dealt = [Deal.shuffled(4, seed=1, number=number) for number in range(deals)]
    starts = [([list(map(str, hand)) for hand in deal.hands], deal.turn) for deal in dealt]
    began = time.perf_counter()
    for hands, opener in starts:
        play, choice = Oracle(hands, STANDARD.to_dict(), opener).run(), None
        with suppress(StopIteration):
            while True:
                choice = random.choice(play.send(choice)[-1])
    return deals * CARDS_A_RANDOM_DEAL / (time.perf_counter() - began)


def beside(ours: Speed, theirs: Speed, name: str = "") -> float:
    pairs = [(ours(), theirs()) for _ in range(RUNS)]
    if name:
        mine, other = (median(speeds) / 1e6 for speeds in zip(*pairs, strict=True))
        print(f"{mine:.1f} million cards a second, beside {other:.2f} million for {name}")
    return median(mine / other for mine, other in pairs)


def seconds_to_start(cache: str) -> float:
    began, environment = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.check_output([*SIMULATE, "--deals=1"], env=environment)
    return time.perf_counter() - began


def figures(folder: str) -> Iterator[Figure]:
    source, program = Path(__file__).with_name("yardstick.c"), Path(folder, "yardstick")
    subprocess.check_call(["cc", "-O3", "-march=native", source, "-o", program])
    yield Figure("× the yardstick", beside(simulate, partial(yardstick, program), "C"), least=0.5)
    yield Figure("× OpenSpiel", beside(engine, open_spiel, "OpenSpiel's Hearts"), least=30)
    yield Figure("× the oracle", beside(engine, oracle, "the oracle"))

    sizes = range(MIN_PLAYERS, MAX_PLAYERS + 1)
    variants = {f"{size} players": partial(engine, players=size) for size in sizes} | {
        f"{rule}={value}": partial(engine, rules=Rules.from_dict({rule: value}))
        for rule, values in CHOICES.items()
        for value in values[1:]
    }
    for name, variant in variants.items():
        yield Figure(f"× the cost of a card, with {name}", beside(engine, variant), most=2)

    yield Figure("s to compile", seconds_to_start(folder), most=40)
    yield Figure("s to start later", median(seconds_to_start(folder) for _ in range(RUNS)), most=2)


def main() -> int:
    series.compile_now()
    missed = False
    with TemporaryDirectory() as folder:
        for what, value, least, most in figures(folder):
            is_met = least <= value <= most
            print(f"{value:8.2f} {what}{'' if is_met else f': MISSED {least or most}'}")
            missed |= not is_met
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
