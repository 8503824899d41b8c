"""A crowded night, during a tournament: `python -m benchmarks.crowd`.

Every phone has its own connection and cookies, and does what the page's scripts do. Set
DATABASE_URL, to an empty database, and REDIS_URL to run it on those servers.
"""

import argparse
import os
import random
import re
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from http import HTTPStatus
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from tests.site import Site, wait_until

TABLES, PLAYERS, PHONES = 20, 160, 200
SECONDS = 60
SECONDS_A_POLL = 2
TARGET_MS = 200
TAP = {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}

SET_UP = f"""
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
set_up = replace(nights.SetUp.for_tonight(league), most_tables={TABLES})
night = nights.create(league=league, set_up=set_up)
names = parse_names(",".join(f"Player {{n}}" for n in range({PLAYERS})))
attendance.tick(night=night, players=players.add(league=league, names=names).new)
rounds.start(round=rounds.propose_in_order(night=night))
print(client.cookies["getaway_session"].value, night.get_absolute_url(), f"/tv/{{night.tv_token}}/")
print(*(table.get_absolute_url() for table in night.tables.all()))
"""

times: defaultdict[str, list[float]] = defaultdict(list)
errors: list[str] = []
saved: list[int] = []


class Device:
    def __init__(
        self, port: int, route: str, path: str, *, every: float, session: str = ""
    ) -> None:
        self.route, self.path, self.every = route, path, every
        self._connection = HTTPConnection("127.0.0.1", port, timeout=30)
        self._cookies = {"getaway_session": session} if session else {}
        self._poll_query = self._buttons = ""
        self.records = False

    def open(self) -> None:
        self._show(self._send("", self.path, {}))

    def run(self, ends_at: float, seconds_a_deal: float) -> None:
        due = time.monotonic() + random.uniform(0, self.every)
        next_tap = due + random.uniform(0, seconds_a_deal)
        while due < ends_at:
            time.sleep(max(due - time.monotonic(), 0))
            if self.records and due > next_tap:
                self._tap()
                self._poll({"Cache-Control": "no-cache"})
                next_tap += seconds_a_deal
            self._poll({})
            due += self.every

    def _poll(self, headers: dict[str, str]) -> None:
        address = self.path + self._poll_query
        self._show(self._send(self.route, address, headers | {"HX-Request": "true"}))

    def _show(self, page: str) -> None:
        """A page that leaves a part out means that the old one stays."""
        if poll := re.search(r'hx-get="[^?"]*([^"]*)', page):
            self._poll_query = poll[1].replace("&amp;", "&")
        if buttons := self.records and re.search(r'(?s)class="losers".*?</form>', page):
            self._buttons = buttons[0]

    def _tap(self) -> None:
        fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)', self._buttons))
        fields["loser"] = random.choice(fields["players"].split())
        # Some answers never reach the phone, which then sends its tap again.
        for _ in range(1 + (random.random() < 0.2)):
            answer = self._send("recording a loser", f"{self.path}reports/", TAP, urlencode(fields))
        if '"counted"' in answer:
            saved.append(int(fields["loser"]))
        else:
            errors.append(answer)

    def _send(self, route: str, path: str, headers: dict[str, str], form: str | None = None) -> str:
        headers = headers | {"Cookie": "; ".join(map("=".join, self._cookies.items()))}
        began = time.perf_counter()
        self._connection.request("POST" if form else "GET", path, form, headers)
        response = self._connection.getresponse()
        text = response.read().decode()
        if route:
            times[route].append((time.perf_counter() - began) * 1000)
        if response.status not in (HTTPStatus.OK, HTTPStatus.NO_CONTENT):
            errors.append(f"{route}: {response.status}")
        for cookie in response.headers.get_all("Set-Cookie", []):
            self._cookies.update(re.findall(r"^(\w+)=([^;]*)", cookie))
        return text


def crowd_for(site: Site) -> list[Device]:
    session, night, tv, *tables = site.python(SET_UP).split()
    plan = ["counter", "steady", "--table-size=4", "--deals=100000000"]
    tournament = f"/tournaments/{site.json('tournament', *plan)['id']}/"
    wait_until(lambda: "Standings so far" in site.get(tournament), "the tournament")
    phones = [
        Device(site.port, "a table’s page", tables[number % TABLES], every=SECONDS_A_POLL)
        for number in range(PHONES)
    ]
    for phone in phones[:TABLES]:
        phone.records = True
    return [
        *phones,
        Device(site.port, "the host’s page", night, every=SECONDS_A_POLL, session=session),
        Device(site.port, "the TV", tv, every=1),
        Device(site.port, "the tournament’s page", tournament, every=SECONDS_A_POLL),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds-a-deal", type=float, default=15, help="at each table")
    pace = parser.parse_args().seconds_a_deal
    servers = {name: os.environ.get(name, "") for name in ("DATABASE_URL", "REDIS_URL")}
    tallied = "SELECT tallied FROM games_tournament WHERE purpose = 'open' AND ended_at IS NULL"
    with TemporaryDirectory() as folder, Site(Path(folder), **servers) as site:
        site.serve("--workers", 2)
        devices = crowd_for(site)
        for device in devices:
            device.open()
        before, ends_at = site.query(tallied)[0][0], time.monotonic() + SECONDS
        with ThreadPoolExecutor(len(devices)) as pool:
            list(pool.map(lambda device: device.run(ends_at, pace), devices))
        played = site.query(tallied)[0][0] - before
        stored = [loser for (loser,) in site.query("SELECT loser_id FROM league_deal")]

    slowest = {route: quantiles(taken, n=20)[-1] for route, taken in times.items()}
    for route, taken in times.items():
        print(
            f"{route}: {len(taken)} answers, median {median(taken):.0f} ms, "
            f"95% under {slowest[route]:.0f}"
        )
    print(f"Results saved: {len(saved)}; stored: {len(stored)}. Errors: {len(errors)} {errors[:3]}")
    print(f"Meanwhile the bots played {played:,} deals.")
    is_exact = Counter(saved) == Counter(stored) and not errors
    return int(not is_exact or max(slowest.values()) >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
