"""How long the lab and the puzzle keep a page waiting: `python -m benchmarks.lab`."""

import sys
from statistics import median
from time import perf_counter
from typing import Any

from benchmarks.hall import empty_site

MOST_SECONDS = 5
PUZZLES = 12
# Both games are new to the site, and offers of a hand make them the slowest there are.
QUESTION = "first_take_hand=any_time&trump=thrown"
LEAGUES = f"""
from tests.engine.helpers import EVERY_RULE_SET
from tests.league.helpers import new_league
for rules in EVERY_RULE_SET[::7][:{PUZZLES}]:
    print(new_league("Family", rules=rules, is_public=True).slug)
"""


def seconds_for(site: Any, path: str) -> float:
    began = perf_counter()
    site.get(path)
    return perf_counter() - began


def main() -> int:
    with empty_site() as site:
        site.serve("--workers", 0)
        first, *others = (f"/leagues/{slug}" for slug in site.python(LEAGUES).split())
        site.get(f"{first}/puzzle/")  # loads the engine
        puzzles = [seconds_for(site, f"{league}/puzzle/") for league in others]
        print(f"A day's first puzzle: median {median(puzzles):.1f} s, at most {max(puzzles):.1f}")
        slowest = 0.0
        for players in (3, 4, 8, 16):
            path = f"{first}/rules/lab/?{QUESTION}&players={players}"
            new, kept = seconds_for(site, path), seconds_for(site, path)
            print(f"The lab, {players} players: {new:.1f} s, and {kept:.2f} s once it is kept")
            slowest = max(slowest, new)
    return int(slowest >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
