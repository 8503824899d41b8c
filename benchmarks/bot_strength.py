"""Checks `counter` and `expert` against their targets: `python -m benchmarks.bot_strength`."""

import argparse
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from statistics import median

from engine.rules import CHOICES, STANDARD, Rules
from engine.series import Series, compile_now
from games.tournaments.statistics.analysis import wilson

# The bots were tuned on seeds below 100.
SEED = 2027
DEALS = {"counter": 200_000, "expert": 10_000}
MOST_LOSSES = {
    ("counter", "random"): 0.01,
    ("counter", "steady"): 0.15,
    ("expert", "random"): 0.005,
    ("expert", "steady"): 0.035,
}
MOST_SECONDS_A_DEAL = 0.05
LEAST_SHARE_OF_RANDOM_SPEED = 1 / 3
SPEED_RUNS = 25
SPEED_DEALS = 20_000

# Each bot, the one that it must beat, and the deals to play at each table.
DUELS = [("counter", "steady", 200_000), ("expert", "counter", 500)]
TABLES = {f"{players} players": (players, STANDARD) for players in (3, 4, 6, 10)} | {
    f"{name}={value}": (4, Rules.from_dict({name: value}))
    for name, values in CHOICES.items()
    for value in values[1:]
}

STRENGTH_COLUMNS = "{:<8} {:<12} {:>8} {:>25} {:>7} {:>14}"
DUEL_COLUMNS = "{:<24} {:>6} {:>27} {:>27}"


@dataclass(frozen=True)
class Result:
    losses: int
    deals: int
    seconds_a_deal: float = 0

    @property
    def rate(self) -> float:
        return self.losses / self.deals

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.rate, self.deals)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.rate:.2%} ({low:.2%}–{high:.2%})"


def measure(
    bot: str, rival: str, deals: int, seed: int, players: int = 4, rules: Rules = STANDARD
) -> Result:
    """One bot, with the rival in every other seat."""
    series = Series.at_one_table([bot] + [rival] * (players - 1), rules, seed)
    started = time.process_time()
    series.play(range(deals))
    seconds = time.process_time() - started
    return Result(int(series.tally.losses[:, 0].sum()), deals, seconds / deals)


def check_strength(seed: int) -> bool:
    headings = ("bot", "among three", "deals", "loses (95% interval)", "target", "CPU ms a deal")
    print(STRENGTH_COLUMNS.format(*headings))
    met = True
    for (bot, rival), target in MOST_LOSSES.items():
        result = measure(bot, rival, DEALS[bot], seed)
        figures = (str(result), f"{target:.1%}", f"{result.seconds_a_deal * 1000:.3g}")
        print(STRENGTH_COLUMNS.format(bot, rival, f"{result.deals:,}", *figures), flush=True)
        met &= result.rate <= target and result.seconds_a_deal <= MOST_SECONDS_A_DEAL
    return met


def check_speed(seed: int) -> bool:
    """Short runs in turn, so that a busy machine slows both bots alike."""
    share = median(
        measure("random", "random", SPEED_DEALS, seed + run).seconds_a_deal
        / measure("counter", "counter", SPEED_DEALS, seed + run).seconds_a_deal
        for run in range(SPEED_RUNS)
    )
    print(
        f"Four counter play at {share:.0%} of the speed of four random; "
        f"the target is {LEAST_SHARE_OF_RANDOM_SPEED:.0%}."
    )
    return share >= LEAST_SHARE_OF_RANDOM_SPEED


def check_tables(seed: int) -> bool:
    """A bot beats its rivals if its whole interval lies below an equal share of the losses."""
    print(DUEL_COLUMNS.format("table", "par", *(f"{a} among {b}" for a, b, _ in DUELS)))
    print(DUEL_COLUMNS.format("", "", *(f"{deals:,} deals" for _, _, deals in DUELS)))
    met = True
    for name, (players, rules) in TABLES.items():
        results = [measure(bot, rival, deals, seed, players, rules) for bot, rival, deals in DUELS]
        print(DUEL_COLUMNS.format(name, f"{1 / players:.1%}", *map(str, results)), flush=True)
        met &= all(result.interval[1] < 1 / players for result in results)
    return met


CHECKS = {"strength": check_strength, "speed": check_speed, "tables": check_tables}


def run(checks: Mapping[str, Callable[[int], bool]], description: str) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--only", choices=checks, help="run one part")
    options = parser.parse_args()

    compile_now()
    missed = []
    for name in [options.only] if options.only else checks:
        if not checks[name](options.seed):
            missed.append(name)
        print()
    print(f"Missed: {', '.join(missed)}." if missed else "Every target holds.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(run(CHECKS, __doc__))
