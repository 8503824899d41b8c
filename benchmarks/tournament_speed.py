"""Two real workers against two bare engines: `python -m benchmarks.tournament_speed`.

Set DATABASE_URL, to an empty database, and REDIS_URL to run it on those servers.
"""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from engine import Rules, series
from engine.series import Contestant, Match, Series
from games.tournaments.statistics.orders import round_robin
from tests.site import Site, wait_until

BOTS = ["random", "steady"]
IDLE_PERCENT = 10
TARGET = 0.85
SECONDS = 65
MOST_GROWTH = 1.05


def play_bare(deals: int) -> float:
    matches = [Match(order, dealer=0) for order in round_robin(len(BOTS), 4)]
    table, began = Series(list(map(Contestant, BOTS)), matches, Rules(), 1), time.perf_counter()
    table.play(range(deals))
    return deals / (time.perf_counter() - began)


def bare_speed(deals: int) -> float:
    with ProcessPoolExecutor(2) as pool:
        return sum(pool.map(play_bare, [deals // 2] * 2))


def play_on(site: Site, server: int, deals: int, bots: list[str] = BOTS) -> tuple[float, int]:
    """The seconds from being queued to its finish, and the most memory that the site held."""
    pk = site.json("tournament", *bots, "--table-size=4", f"--deals={deals}")["id"]
    peak = 0
    while site.query(f"SELECT id FROM games_tournament WHERE id = {pk} AND ended_at IS NULL"):
        family = [psutil.Process(server), *psutil.Process(server).children(recursive=True)]
        with suppress(psutil.NoSuchProcess):  # an outside bot, whose batch has just ended
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.5)
    took = f"t = Tournament.objects.get(pk={pk}); print((t.ended_at - t.due_at).total_seconds())"
    return float(site.python(took)), peak


def leave_the_workers_idle(site: Site, server: int) -> None:
    wait_until(lambda: site.query("SELECT id FROM games_batch WHERE state = 'done'"), "a worker")
    site.python("Tournament.objects.unfinished().update(status='cancelled')")
    wait_until(lambda: _is_idle(server), "the site to finish compiling")


def _is_idle(server: int) -> bool:
    family = psutil.Process(server).children(recursive=True)
    try:
        return all(member.cpu_percent(interval=1) < IDLE_PERCENT for member in family)
    except psutil.NoSuchProcess:
        return False


def main() -> int:
    series.compile_now()
    servers = {name: os.environ.get(name, "") for name in ("DATABASE_URL", "REDIS_URL")}
    with TemporaryDirectory() as folder, Site(Path(folder), **servers) as site:
        server = site.serve("--workers", 2).pid
        leave_the_workers_idle(site, server)
        small, large = (play_on(site, server, deals)[1] for deals in (10**6, 10**7))

        deals = min(int(bare_speed(4_000_000) * SECONDS), 10**8)
        before = bare_speed(deals // 3)
        seconds, _ = play_on(site, server, deals)
        bare = (before + bare_speed(deals // 3)) / 2
    share = deals / seconds / bare
    print(f"{deals:,} deals in {seconds:.0f} s: {deals / seconds:,.0f} a second.")
    print(
        f"Two bare engines: {bare:,.0f} a second. That is {share:.0%}; the target is {TARGET:.0%}."
    )
    print(
        f"Memory: {small / 1e6:.0f} MB for a million deals, {large / 1e6:.0f} MB for ten million."
    )
    return int(share < TARGET or large > small * MOST_GROWTH)


if __name__ == "__main__":
    sys.exit(main())
