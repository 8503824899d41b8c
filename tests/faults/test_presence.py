"""The site tells the truth about its workers and its clock, though they write nothing."""

import json
from signal import SIGCONT, SIGKILL, SIGSTOP

import pytest

from tests.faults.watched import SHORT_LEASES
from tests.site import descendants, send, wait_until

pytestmark = pytest.mark.slow


def wait_for_parts(site, state, parts=("workers", "clock")):
    def are_so():
        health = json.loads(site.get("/healthz"))
        return all(health[part] == state for part in parts)

    wait_until(are_so, f"{parts} to be {state}")


def start_parts(site):
    site.serve(command="site")
    parts = [site.start("clock"), site.start("worker", "--workers", 1)]
    started = "SELECT id FROM games_worker WHERE alive_until < CURRENT_TIMESTAMP"
    wait_until(lambda: site.query(started), "the worker to be ready")
    wait_for_parts(site, "ok")
    return [pid for part in parts for pid in (part.pid, *descendants(part.pid))]


def test_a_killed_worker_and_clock_are_missed(either_site):
    send(SIGKILL, start_parts(either_site))
    wait_for_parts(either_site, "down")


def test_parts_that_fall_silent_on_postgresql_are_missed_until_they_return(site_on_servers):
    site = site_on_servers
    site.environment |= SHORT_LEASES
    parts = start_parts(site)
    send(SIGSTOP, parts)
    try:
        wait_for_parts(site, "down")
    finally:
        send(SIGCONT, parts)
    wait_for_parts(site, "ok")
