"""Runs the compiled search for the cheapest plan at a set of prices."""

import random
from dataclasses import dataclass

import numpy as np

from league.seating.costs import REPEAT, WISH, Costs
from league.seating.kernel import entry
from league.seating.kernel.moves import REVERSE, SHIFT, SWAP, TRADE, TRADE_NIGHTS, TRADE_RUNS
from league.seating.kernel.search_state import SEARCH_STATE
from league.seating.layout import Layout, Numbers

TRADES = (TRADE,)
REORDERINGS = (SWAP, SWAP, SHIFT, SHIFT, REVERSE)
ALL_MOVES = (TRADE, TRADE_RUNS, TRADE_RUNS, *REORDERINGS)
BENCH_MOVES = (*ALL_MOVES, *[TRADE_RUNS] * 8)  # a couple can come off only as a run
NIGHT_TRADES = (TRADE_NIGHTS,) * 4

# Hot enough to forget every repeat, and far too cold to give up a wish.
_REHEAT_TEMPERATURE = 100.0 * REPEAT
_REHEAT_MOVES_PER_SEAT = 30


@dataclass(frozen=True, kw_only=True)
class Annealing:
    moves: tuple[int, ...]
    hot: float
    cold: float
    effort: int  # for each attempt
    attempts: int = 1
    reheats: bool = False  # start each attempt afresh, not from where the last one ended
    moves_bench: bool = False


@dataclass(frozen=True)
class SearchResult:
    plan: Numbers  # the player, by round and seat
    cost: int


class Search:
    def __init__(self, layout: Layout, seed: int) -> None:
        self.layout = layout
        self.chance = random.Random(seed)
        self._state = state = np.zeros(1, SEARCH_STATE)[0]
        state["players"] = layout.players
        state["seats"][: layout.players] = layout.seats
        state["stream"]["position"] = self.chance.getrandbits(64)

    def shuffled(self) -> Numbers:
        return np.array(self.chance.sample(range(self.layout.players), self.layout.players))

    def improve(
        self, start: Numbers, prices: Costs, annealing: Annealing, unmet_wishes: int = 0
    ) -> SearchResult:
        """Find a plan that costs no more than `start`.

        `unmet_wishes` is how many wishes are known to be impossible in each round.
        """
        state, players = self._state, self.layout.players
        best_plan = state["best_plan"][: prices.rounds, :players]
        best_plan[:] = start
        self._set_up(prices, annealing)
        state["floor"] = prices.floor + unmet_wishes * prices.rounds * WISH
        entry.take_seats(state)
        for _ in range(annealing.attempts):
            if state["best_cost"] == state["floor"]:
                break
            if annealing.reheats:
                entry.anneal(
                    state,
                    _REHEAT_MOVES_PER_SEAT * best_plan.size,
                    _REHEAT_TEMPERATURE,
                    _REHEAT_TEMPERATURE,
                )
            entry.anneal(state, annealing.effort, float(annealing.hot), float(annealing.cold))
        return SearchResult(best_plan.astype(np.int64), int(state["best_cost"]))

    def _set_up(self, prices: Costs, annealing: Annealing) -> None:
        state, players = self._state, self.layout.players
        state["rounds"] = prices.rounds
        for name in ("meeting", "following", "resting", "sitting"):
            state[name][:players, :players] = getattr(prices, name)
        state["crowding"][:players] = prices.crowding
        for name in ("meeting_step", "following_step", "crowding_step"):
            state[name] = getattr(prices, name)
        state["open_seats"] = players if annealing.moves_bench else self.layout.seated
        state["move_kinds"][: len(annealing.moves)] = annealing.moves
        state["move_kind_count"] = len(annealing.moves)
