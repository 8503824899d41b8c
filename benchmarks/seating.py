"""Checks the seating planner against its targets: `python -m benchmarks.seating`."""

import argparse
import sys
import time
from dataclasses import dataclass
from statistics import median

from league.seating import SeatingRequest, repeats
from league.seating.compiled_part import PLANNER
from league.seating.planner import plan


@dataclass(frozen=True)
class Target:
    """The most repeats and seconds allowed. `None` allows any number."""

    players: int
    tables: int
    rounds: int
    meetings: int | None = None
    neighbours: int | None = 0
    seconds: float = 3

    def __str__(self) -> str:
        return f"{self.players}/{self.tables}/{self.rounds}"


TARGETS = [
    Target(16, 4, 5, meetings=0),
    Target(20, 5, 5, meetings=0),
    Target(25, 5, 6, meetings=0),
    Target(32, 8, 7, meetings=0),
    Target(40, 8, 6, meetings=0),
    Target(60, 12, 6, meetings=0),
    Target(24, 6, 6, meetings=2),
    Target(5, 1, 4),
    Target(7, 1, 6),
    Target(8, 1, 7),
    Target(9, 2, 4),
    Target(11, 2, 4),
    Target(13, 3, 5),
    Target(200, 40, 6, neighbours=None, seconds=10),
    Target(200, 25, 30, neighbours=None, seconds=10),
]

COLUMNS = "{:>10} {:>7} {:>14} {:>16} {:>9} {:>8} {:>12}"


@dataclass(frozen=True)
class Run:
    meetings: int
    neighbours: int
    seconds: float
    cpu_seconds: float

    def meets(self, target: Target) -> bool:
        return (
            (target.meetings is None or self.meetings <= target.meetings)
            and (target.neighbours is None or self.neighbours <= target.neighbours)
            and self.seconds <= target.seconds
        )


def measure(target: Target, seed: int) -> Run:
    brief = SeatingRequest(
        players=range(target.players), tables=target.tables, rounds=target.rounds, seed=seed
    )
    started, cpu_started = time.perf_counter(), time.process_time()
    seatings = plan(brief)
    seconds, cpu_seconds = time.perf_counter() - started, time.process_time() - cpu_started
    found = repeats(seatings)
    return Run(found.meetings, found.neighbours, seconds, cpu_seconds)


def report(target: Target, runs: list[Run]) -> str:
    return COLUMNS.format(
        str(target),
        f"{sum(run.meets(target) for run in runs)}/{len(runs)}",
        max(run.meetings for run in runs),
        max(run.neighbours for run in runs),
        f"{median(run.seconds for run in runs):.2f}",
        f"{max(run.seconds for run in runs):.2f}",
        f"{max(run.cpu_seconds for run in runs):.2f}",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5, help="plans to make for each case")
    seeds = range(max(1, parser.parse_args().seeds))

    PLANNER.compile_now()
    headings = ("case", "met", "most meetings", "most neighbours", "median s", "worst s")
    print(COLUMNS.format(*headings, "worst CPU s"))
    missed = False
    for target in TARGETS:
        runs = [measure(target, seed) for seed in seeds]
        print(report(target, runs), flush=True)
        missed |= not all(run.meets(target) for run in runs)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
