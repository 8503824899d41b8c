"""What a bot's author waits for: `python -m benchmarks.authoring`."""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.tournament_speed import leave_the_workers_idle, play_on
from tests.site import ROOT, Site

TARGET = 0.8
DEALS = 1200
SLOW_TO_START = """
import time
time.sleep(2.2)

class Bot:
    def move(self, view):
        sum(range(100_000))
        return view.legal_moves[0]
"""
STEPS = """
from timeit import timeit
from engine import Deal
deal = Deal.shuffled(4, seed=1)
for _ in range(30):
    deal.play(deal.suggest("steady"))
view = deal.view(deal.turn)
steps = [lambda: view.sample(1), deal.copy]
steps += [lambda bot=bot: deal.copy().play_out([bot] * 4) for bot in ("steady", "counter")]
print(*(round(min(timeit(step, number=100) for _ in range(7)) * 1e4) for step in steps))
"""


def time_the_steps_of_a_search() -> None:
    print("Microseconds for a sample, a copy, and a copy played out by steady and by counter:")
    for name, flags in (("compiled", []), ("as in an upload", ["-S"])):
        command = [sys.executable, *flags, "-c", STEPS]
        print(f"  {name}: {subprocess.check_output(command, cwd=ROOT, text=True).strip()}")


def share_kept_by_a_slow_starter(site: Site) -> float:
    """One worker against `simulate`, which has one core too. Both times include starting up."""
    server = site.serve("--workers", 1).pid
    (site.folder / "slow.py").write_text(SLOW_TO_START)
    site.json("register", "slow", "slow.py", "--wait")
    leave_the_workers_idle(site, server)
    alone = site.json("simulate", "slow", *["steady"] * 3, "--deals", DEALS)["seconds"]
    seconds, _ = play_on(site, server, DEALS, bots=["slow", "steady", "--gauntlet"])
    print(f"Deals a second: {DEALS / alone:.1f} alone, and {DEALS / seconds:.1f} on a worker.")
    return float(alone / seconds)


def main() -> int:
    time_the_steps_of_a_search()
    with TemporaryDirectory() as folder, Site(Path(folder)) as site:
        share = share_kept_by_a_slow_starter(site)
    print(f"That is {share:.0%}; the target is {TARGET:.0%}.")
    return int(share < TARGET)


if __name__ == "__main__":
    sys.exit(main())
