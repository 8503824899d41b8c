"""What a move of a Python bot costs us: `python -m benchmarks.bot_moves`.

The bot plays its first legal move among three `random`, so all the time is ours. It includes the
shuffle, the other seats' moves and, over the protocol, building the view again at the bot's end.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from statistics import median

from engine import Rules, series
from engine.external import python_bot, sandbox
from engine.external.base import ExternalBot
from engine.external.program import Program
from engine.series import Contestant, Series

SOURCE = "class First:\n    def move(self, view):\n        return view.legal_moves[0]\n"
DEALS = 500
RUNS = 9


def microseconds_a_move(invite: Callable[[], ExternalBot]) -> float:
    with Series.at_one_table([Contestant("first", invite), *["random"] * 3], Rules(), 1) as table:
        table.play(range(20))
        before, began = table.stopwatches[0].moves, time.perf_counter()
        table.play(range(20, 20 + DEALS))
        return (time.perf_counter() - began) / (table.stopwatches[0].moves - before) * 1e6


def main() -> int:
    series.compile_now()
    ways: dict[str, tuple[Callable[[], ExternalBot], int]] = {
        "in process": (partial(python_bot.InProcess, python_bot.load(SOURCE.encode(), "")), 30),
        "over the protocol": (partial(Program, partial(sandbox.start, SOURCE)), 200),
    }
    missed = False
    for way, (invite, target) in ways.items():
        cost = median(microseconds_a_move(invite) for _ in range(RUNS))
        print(f"{way}: {cost:.1f} µs a move; the target is {target}.")
        missed |= cost >= target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
