"""How long taps wait behind long work, and an export's memory: `python -m benchmarks.long_work`.

The site is one process, so the work and the taps share it. Set DATABASE_URL to run it on
PostgreSQL.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from uuid import uuid4

import psutil

import tests.site
from benchmarks.hall import empty_site
from benchmarks.old_results import results_file
from tests.site import Site, wait_until

SECONDS_BETWEEN_TAPS = 0.1
TARGET_MS, TARGET_MB = 1000, 200

SET_UP = """
from league.common.names import parse_names
from league.leagues import services as leagues
from league.players import services as players
from tests.league.helpers import open_night

for name in ("Large", "Other"):
    league = leagues.create(settings=leagues.LeagueSettings.usual(name), organiser=None)
    added = players.add(league=league, names=parse_names("Anu, Bilal, Chandra")).new
    night = open_night({player.name[0]: player for player in added}, "ABC", date=league.tonight())
    print(night.tables.get().token, night.current_round().pk, *(player.pk for player in added))
"""


def tap(site: Site, table: str) -> float:
    """The milliseconds that it took."""
    token, round, *players = table.split()
    secret = "a" * 32
    body = {"id": uuid4(), "round": round, "last_seen": 10**6, "loser": players[0]}
    started = time.perf_counter()
    answer = site.request(
        "POST",
        f"/t/{token}/reports/",
        data=body | {"players": " ".join(players)},
        headers={"Accept": "application/json", "X-CSRFToken": secret},
        cookies={"getaway_csrf": secret},
    )
    assert answer.json()["status"] == "counted", answer.text
    return (time.perf_counter() - started) * 1000


def beside_taps(name: str, work: Callable[[], object], site: Site, tables: list[str]) -> bool:
    started, waits = time.perf_counter(), list[float]()
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(work)
        while not (waits and running.done()):
            waits.append(tap(site, tables[len(waits) % len(tables)]))
            time.sleep(SECONDS_BETWEEN_TAPS)
        running.result()
    print(
        f"{name:<18}{time.perf_counter() - started:>6.1f} s {len(waits):>5} taps, "
        f"median {median(waits):>4.0f} ms, longest {max(waits):>5.0f} ms",
        flush=True,
    )
    return max(waits) < TARGET_MS


def export(site: Site, kind: str) -> bool:
    started, file = time.perf_counter(), site.folder / f"deals.{kind}"
    command = [*site.program, "export", "--league", "large", file]
    process = psutil.Popen(command, env=site.environment, stderr=subprocess.DEVNULL)
    # Sampled, since the system's own figure for a child starts at the size of its parent.
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss / 10**6)
        time.sleep(0.01)
    assert process.returncode == 0
    print(
        f"{'export as ' + kind:<18}{time.perf_counter() - started:>6.1f} s, "
        f"a file of {file.stat().st_size / 10**6:.0f} MB, {peak:.0f} MB of memory at most",
        flush=True,
    )
    return peak < TARGET_MB


def measure(site: Site, deals: int) -> list[bool]:
    site.run("migrate")
    token = site.new_token()
    tables = site.python(f"import sys; sys.path.append({str(Path.cwd())!r})\n{SET_UP}").splitlines()
    site.serve("--workers", 0, "--processes", 1)
    content, imports = results_file(deals), "leagues/large/imports/"

    def bring_in() -> None:
        headers = {"Authorization": f"Bearer {token}"}
        files = {"file": ("results.csv", content)}
        draft = site.request("POST", f"/api/v1/{imports}", files=files, headers=headers).json()
        assert site.api(token, f"POST {imports}{draft['id']}/add/", {})["deals"] == deals

    def remove(path: str) -> None:
        site.api(token, f"DELETE {path}")
        wait_until(lambda: not site.query("SELECT 1 FROM league_annex"), "the clearing")

    met = [beside_taps("import", bring_in, site, tables), export(site, "csv"), export(site, "xlsx")]
    ((record,),) = site.query("SELECT id FROM league_import")
    met.append(beside_taps("its undo", lambda: remove(f"{imports}{record}/"), site, tables))
    met.append(beside_taps("import again", bring_in, site, tables))
    met.append(beside_taps("delete the league", lambda: remove("leagues/large/"), site, tables[1:]))
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=200_000)
    deals = parser.parse_args().deals
    tests.site.PATIENCE = 900
    with empty_site() as site:
        is_met = all(measure(site, deals))
    print("Met." if is_met else f"MISSED: {TARGET_MS} ms for a tap, {TARGET_MB} MB for an export.")
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
