"""A hundred online tables, during a tournament: `python -m benchmarks.busy_rooms`.

Set DATABASE_URL and REDIS_URL to run it on those servers.
"""

import argparse
import asyncio
import json
import random
import sys
import time
from contextlib import suppress
from math import inf
from typing import Any
from urllib.parse import urlencode

import uvloop

from benchmarks.devices import Device, Log, allow_many_connections
from benchmarks.hall import TALLIED, empty_site, start_tournament

TARGET_MS = 250
# For every process to load the engine.
SECONDS_TO_WARM_UP = 8
FORM = {"Content-Type": "application/x-www-form-urlencoded", "X-CSRFToken": "a" * 32}

SET_UP = """
from games.rooms import dealing
from tests.games.rooms.helpers import room_with
for _ in range({rooms}):
    room, *participants = room_with("Anu", "Bilal", "Chandra", "Dev", pace="human")
    dealing.deal(by=participants[0])
    print(room.get_absolute_url(), *(each.key for each in participants))
"""


class Phone(Device):
    def __init__(self, port: int, path: str, key: str, log: Log) -> None:
        super().__init__(port, "a phone", path, log)
        self.cookies |= {"getaway_seat": key, "getaway_csrf": FORM["X-CSRFToken"]}
        self.stream_path = f"{path}news/"
        self.table: dict[str, Any] = {}
        self.has_news = asyncio.Event()

    def hear(self, data: bytes) -> None:
        if told := json.loads(data):
            self.table = told
            self.has_news.set()

    async def until_past(self, deal: int, ply: int) -> float:
        with suppress(TimeoutError):
            async with asyncio.timeout(20):
                while (self.table.get("deal", 0), self.table.get("ply", 0)) <= (deal, ply):
                    self.has_news.clear()
                    await self.has_news.wait()
                return time.perf_counter()
        self.log.errors.append("A move was never shown.")
        return inf


async def play(phones: list[Phone], seconds: float) -> int:
    """Returns how many moves were made."""
    await asyncio.gather(*(phone.until_past(0, 0) for phone in phones))
    log, began, made = phones[0].log, time.monotonic() + random.random(), 0
    for second in range(int(seconds)):
        await asyncio.sleep(began + second - time.monotonic())
        mover = phones[phones[0].table["turn"] or 0]
        deal, ply, legal = (mover.table[key] for key in ("deal", "ply", "legal_moves"))
        sent = time.perf_counter()
        if legal:
            move = urlencode({"deal": deal, "ply": ply, "move": legal[0]})
            sending, made = mover.send("a move", f"{mover.path}moves/", FORM, move), made + 1
        else:
            sending = mover.send("dealing", f"{mover.path}actions/", FORM, f"do=deal&after={deal}")
        showing = asyncio.gather(*(each.until_past(deal, ply) for each in phones))
        _, shown = await asyncio.gather(sending, showing)
        log.milliseconds["from a move to a seat"] += [(at - sent) * 1000 for at in shown]
    return made


async def play_all(port: int, rooms: list[list[str]], log: Log, seconds: float) -> int:
    tables = [[Phone(port, path, key, log) for key in keys] for path, *keys in rooms]
    listening = []
    for phones in tables:
        await asyncio.gather(*(phone.open() for phone in phones))
        listening += [asyncio.create_task(phone.listen()) for phone in phones]
    await asyncio.sleep(SECONDS_TO_WARM_UP)
    made = await asyncio.gather(*(play(phones, seconds) for phones in tables))
    for task in listening:
        task.cancel()
    return sum(made)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rooms", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=75, help="enough for deals to end")
    options, log = parser.parse_args(), Log()
    allow_many_connections()
    with empty_site() as site:
        site.serve()
        rooms = list(map(str.split, site.python(SET_UP.format(rooms=options.rooms)).splitlines()))
        start_tournament(site)
        before = site.query(TALLIED)[0][0]
        made = uvloop.run(play_all(site.port, rooms, log, options.seconds))
        played = site.query(TALLIED)[0][0] - before
        ((stored,),) = site.query("SELECT count(*) FROM games_onlinemove WHERE \"by\" = 'sitter'")

    slowest = log.report()
    print(f"Moves made: {made:,}; stored: {stored:,}.")
    print(f"Errors: {len(log.errors)} {log.errors[:3]}. The bots played {played:,} deals.")
    return int(bool(log.errors) or made != stored or slowest >= TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
