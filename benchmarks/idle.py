"""A new site with ten open pages, on which nothing happens: `python -m benchmarks.idle`.

It adds up the CPU time and the disk writes of all the site's processes, and needs Linux and
Chromium. Set DATABASE_URL, to an empty database, and REDIS_URL to run it on those servers. Their
own CPU time is left out, but PostgreSQL's log of changes counts as written.
"""

import argparse
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from playwright.sync_api import sync_playwright

from tests import needs
from tests.site import Site, wait_until

TARGET_PERCENT, TARGET_MB_A_DAY = 1, 10
SECONDS_A_DAY = 24 * 60 * 60
# Linux counts a write when it dirties a clean page, and cleans pages after 30 s.
SECONDS_TO_SETTLE = 35

SET_UP = """
from django.test import Client
from dataclasses import replace
from league.attendance import services as attendance
from league.common.names import parse_names
from league.leagues import services as leagues
from league.nights import services as nights
from league.players import services as players
from league.rounds import services as rounds

host, client = Account.objects.create_superuser("host"), Client()
client.force_login(host)
league = leagues.create(
    settings=replace(leagues.LeagueSettings.usual("Club"), is_public=True), organiser=host
)
night = nights.create(league=league, set_up=nights.SetUp.for_tonight(league))
names = parse_names(",".join(f"Player {n}" for n in range(12)))
attendance.tick(night=night, players=players.add(league=league, names=names).new)
rounds.start(round=rounds.propose_in_order(night=night))
tables = [table.get_absolute_url() for table in night.tables.all()]
print(client.cookies["getaway_session"].value, night.get_absolute_url(), f"/tv/{night.tv_token}/")
print(league.get_absolute_url(), *(tables * 7)[:7])
"""


class Use(NamedTuple):
    seconds: float
    written: int


def use_by_process(server: psutil.Process) -> dict[psutil.Process, Use]:
    uses = {}
    for process in (server, *server.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            # Its own time, and that of children who have ended.
            uses[process] = Use(sum(process.cpu_times()[:4]), process.io_counters().write_bytes)
    return uses


def logged_by_postgresql(site: Site) -> int:
    if not site.environment["DATABASE_URL"]:
        return 0
    return int(site.query("SELECT pg_current_wal_insert_lsn() - '0/0'")[0][0])


def role_of(process: psutil.Process) -> str:
    words = process.cmdline()
    return next((word for word in words if word in ("serve", "site", "worker")), "other")


def wait_for_start_up(site: Site, server: psutil.Process) -> None:
    wait_until(lambda: '"status": "ok"' in site.get("/healthz"), "every part")
    site.json("tournament", "random", "steady", "--table-size=4", "--deals=6", "--wait")
    wait_until(lambda: "other" not in map(role_of, server.children()), "the planner to compile")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    seconds = parser.parse_args().seconds
    servers = {name: os.environ.get(name, "") for name in ("DATABASE_URL", "REDIS_URL")}
    # Not the usual place for temporary files, which may be in memory, where no write is counted.
    with (
        TemporaryDirectory(dir="/var/tmp") as folder,
        Site(Path(folder), **servers) as site,
        sync_playwright() as playwright,
    ):
        server = psutil.Process(site.serve().pid)
        session, *paths = site.python(SET_UP).split()
        wait_for_start_up(site, server)
        browser = playwright.chromium.launch(executable_path=needs.CHROMIUM)
        for path in paths:
            device = browser.new_context()
            if path == paths[0]:
                cookie = {"name": "getaway_session", "value": session, "url": site.address}
                device.add_cookies([cookie])  # type: ignore[list-item]
            page = device.new_page()
            response = page.goto(site.address + path)
            assert response
            assert response.ok, path
        page.wait_for_timeout(SECONDS_TO_SETTLE * 1000)

        logged, before, began = logged_by_postgresql(site), use_by_process(server), time.monotonic()
        page.wait_for_timeout(seconds * 1000)
        after, seconds = use_by_process(server), time.monotonic() - began
        written = logged_by_postgresql(site) - logged
        percent = 0.0
        for process, use in after.items():
            earlier = before.get(process, Use(0, 0))
            share = 100 * (use.seconds - earlier.seconds) / seconds
            print(f"{role_of(process):>8}: {share:.2f}%, {use.written - earlier.written:,} bytes")
            percent, written = percent + share, written + use.written - earlier.written
        is_well = '"status": "ok"' in site.get("/healthz")

    megabytes = written * SECONDS_A_DAY / seconds / 1e6
    print(f"With {len(paths)} open pages: {percent:.2f}% of a core, {megabytes:.1f} MB a day.")
    if not is_well:
        print("A part of the site had stopped.")
    return int(not is_well or percent >= TARGET_PERCENT or megabytes >= TARGET_MB_A_DAY)


if __name__ == "__main__":
    sys.exit(main())
