"""A crowded night, during a tournament: `python -m benchmarks.crowd`.

Set DATABASE_URL and REDIS_URL to run it on those servers.
"""

import argparse
import asyncio
import random
import re
import sys
import time
from collections import Counter
from functools import partial
from itertools import cycle
from math import inf
from statistics import median
from urllib.parse import urlencode
from uuid import uuid4

import uvloop

from benchmarks.devices import Device, Log, allow_many_connections, most_of
from benchmarks.hall import TALLIED, Addresses, empty_site, start_night, start_tournament

PLAYERS = 400
TARGET_MS, TARGET_MS_TO_SHOW = 200, 500
SECONDS_TO_SETTLE = 3
TAP = {"Accept": "application/json", "Content-Type": "application/x-www-form-urlencoded"}


class CardTable:
    """One of its phones records, and each notes when it first shows each deal."""

    def __init__(self, phones: list[Device]) -> None:
        self.phones, self.form = phones, ""
        self.saved: list[int] = []
        self._tapped_at: list[float] = []
        self._shown_at: list[list[float]] = [[] for _ in phones]
        for number, phone in enumerate(phones):
            phone.on_page = partial(self._note, number)

    async def play(self, seconds: float, seconds_a_deal: float) -> None:
        began, due = time.monotonic(), random.uniform(0, seconds_a_deal)
        while due < seconds:
            await asyncio.sleep(began + due - time.monotonic())
            await self._tap(self.phones[0])
            due += seconds_a_deal

    def milliseconds_to_show(self) -> list[float]:
        return [
            (shown[deal] - tapped) * 1000 if deal < len(shown) else inf
            for shown in self._shown_at
            for deal, tapped in enumerate(self._tapped_at)
        ]

    async def _tap(self, phone: Device) -> None:
        fields = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)', self.form))
        fields |= {"id": uuid4().hex, "loser": random.choice(fields["players"].split())}
        (address,) = re.findall(r'action="([^"]*/reports/)"', self.form)
        self._tapped_at.append(time.monotonic())
        # Some answers never reach the phone, which then sends its tap again.
        for _ in range(1 + (random.random() < 0.2)):
            answer = await phone.send("recording", address, TAP, urlencode(fields))
        if '"counted"' in answer:
            self.saved.append(int(fields["loser"]))
        else:
            phone.log.errors.append(answer)

    def _note(self, phone: int, page: str) -> None:
        if deals := re.search(r'name="last_seen" value="(\d+)', page):
            shown = self._shown_at[phone]
            shown += [time.monotonic()] * (int(deals[1]) - len(shown))
            self.form = self.form if phone else page[: page.index("</form>", deals.end())]


async def play(
    port: int, addresses: Addresses, tournament: str, log: Log, options: argparse.Namespace
) -> list[CardTable]:
    ways_in = addresses.personal_links if options.personal else [[x] for x in addresses.tables]
    links = list(map(cycle, ways_in))
    phones = [
        Device(port, "a phone", next(links[n % len(links)]), log) for n in range(options.phones)
    ]
    tables = [CardTable(phones[n :: len(links)]) for n in range(len(links))]
    devices = [
        *phones,
        Device(port, "the host", addresses.night, log, addresses.host_session),
        Device(port, "the TV", addresses.tv, log),
        Device(port, "the tournament", tournament, log),
    ]
    for start in range(0, len(devices), 4):
        await asyncio.gather(*(device.open() for device in devices[start : start + 4]))
    listening = [asyncio.create_task(device.listen()) for device in devices]
    await asyncio.gather(*(each.play(options.seconds, options.seconds_a_deal) for each in tables))
    await asyncio.sleep(SECONDS_TO_SETTLE)
    for task in listening:
        task.cancel()
    return tables


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=1000)
    parser.add_argument("--tables", type=int, default=125)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seconds-a-deal", type=float, default=15, help="at each table")
    parser.add_argument("--personal", action="store_true", help="on players' own links")
    options, log = parser.parse_args(), Log()
    allow_many_connections()

    with empty_site() as site:
        site.serve()
        addresses = start_night(site, tables=options.tables, players=PLAYERS)
        tournament = start_tournament(site)
        before = site.query(TALLIED)[0][0]
        tables = uvloop.run(play(site.port, addresses, tournament, log, options))
        played = site.query(TALLIED)[0][0] - before
        stored = Counter(loser for (loser,) in site.query("SELECT loser_id FROM league_deal"))

    slowest = log.report()
    to_show = [each for table in tables for each in table.milliseconds_to_show()]
    print(
        f"From a tap to its table's phones: median {median(to_show):.0f} ms, "
        f"95% under {most_of(to_show):.0f}; never shown: {to_show.count(inf)}."
    )
    saved = Counter(loser for table in tables for loser in table.saved)
    print(f"Results saved: {saved.total()}; stored: {stored.total()}.")
    print(f"Errors: {len(log.errors)} {log.errors[:3]}. The bots played {played:,} deals.")
    is_exact = saved == stored and not log.errors and inf not in to_show
    is_quick = slowest < TARGET_MS and most_of(to_show) < TARGET_MS_TO_SHOW
    return int(not (is_exact and is_quick))


if __name__ == "__main__":
    sys.exit(main())
