"""Runs the compiled search for the cheapest plan at a set of prices."""

import random
from dataclasses import dataclass

import numpy as np

from league.seating.costs import REPEAT, WISH, Costs
from league.seating.kernel import entry
from league.seating.kernel.moves import REVERSE, SHIFT, SWAP, TRADE, TRADE_NIGHTS, TRADE_RUNS
from league.seating.kernel.search_state import ROOM
from league.seating.layout import Layout, Numbers

TRADES = (TRADE,)
REORDERINGS = (SWAP, SWAP, SHIFT, SHIFT, REVERSE)
ALL_MOVES = (TRADE, TRADE_RUNS, TRADE_RUNS, *REORDERINGS)
BENCH_MOVES = (*ALL_MOVES, *[TRADE_RUNS] * 8)  # a couple can come off only as a run
NIGHT_TRADES = (TRADE_NIGHTS,) * 4

# Hot enough to forget every repeat, and far too cold to give up a wish.
_STIRRING = 100.0 * REPEAT
_STIRS_A_SEAT = 30


@dataclass(frozen=True, kw_only=True)
class Cooling:
    moves: tuple[int, ...]
    hot: float
    cold: float
    effort: int  # for each attempt
    attempts: int = 1
    stirs: bool = False  # start each attempt afresh, not from where the last one ended
    moves_bench: bool = False


@dataclass(frozen=True)
class Found:
    plan: Numbers  # the player, by round and seat
    cost: int


class Search:
    def __init__(self, layout: Layout, seed: int) -> None:
        self.layout = layout
        self.chance = random.Random(seed)
        self._room = room = np.zeros(1, ROOM)[0]
        room["players"] = layout.players
        room["seats"][: layout.players] = layout.seats
        room["stream"]["position"] = self.chance.getrandbits(64)

    def shuffled(self) -> Numbers:
        return np.array(self.chance.sample(range(self.layout.players), self.layout.players))

    def improve(
        self, start: Numbers, prices: Costs, cooling: Cooling, unmet_wishes: int = 0
    ) -> Found:
        """A plan no dearer than `start`. `unmet_wishes` are known not to hold, in each round."""
        room, players = self._room, self.layout.players
        best_plan = room["best_plan"][: prices.rounds, :players]
        best_plan[:] = start
        self._set_up(prices, cooling)
        room["floor"] = prices.floor + unmet_wishes * prices.rounds * WISH
        entry.take_seats(room)
        for _ in range(cooling.attempts):
            if room["best_cost"] == room["floor"]:
                break
            if cooling.stirs:
                entry.anneal(room, _STIRS_A_SEAT * best_plan.size, _STIRRING, _STIRRING)
            entry.anneal(room, cooling.effort, float(cooling.hot), float(cooling.cold))
        return Found(best_plan.astype(np.int64), int(room["best_cost"]))

    def _set_up(self, prices: Costs, cooling: Cooling) -> None:
        room, players = self._room, self.layout.players
        room["rounds"] = prices.rounds
        for name in ("meeting", "following", "resting", "sitting"):
            room[name][:players, :players] = getattr(prices, name)
        room["crowding"][:players] = prices.crowding
        for name in ("meeting_step", "following_step", "crowding_step"):
            room[name] = getattr(prices, name)
        room["open_seats"] = players if cooling.moves_bench else self.layout.seated
        room["menu"][: len(cooling.moves)] = cooling.moves
        room["menu_length"] = len(cooling.moves)
