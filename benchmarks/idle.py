"""A new site with ten open pages, on which nothing happens: `python -m benchmarks.idle`.

It adds up the CPU time and the disk writes of all the site's processes, and needs Linux and
Chromium. Set DATABASE_URL and REDIS_URL to run it on those servers. Their
own CPU time is left out, but PostgreSQL's log of changes counts as written.
"""

import argparse
import sys
import time
from contextlib import suppress
from typing import NamedTuple

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.hall import chromium, empty_site, start_night
from tests.site import Site, wait_until

TARGET_PERCENT, TARGET_MB_A_DAY = 1, 10
SECONDS_A_DAY = 24 * 60 * 60
# Linux counts a write when it dirties a clean page, and cleans pages after 30 s.
SECONDS_TO_SETTLE = 35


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
    with empty_site() as site, sync_playwright() as playwright:
        server = psutil.Process(site.serve().pid)
        session, night, tv, tables, _ = start_night(site, tables=2, players=12)
        paths = [night, tv, night.partition("nights/")[0], *(tables * 4)[:7]]
        wait_for_start_up(site, server)
        browser = chromium(playwright)
        for path in paths:
            device = browser.new_context()
            if path in (paths[0], paths[2]):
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
