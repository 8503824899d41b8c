"""The memory of one search, and the cost of the plan in it.

Players are numbered from 0. So are a round's seats, table after table, ending with the bench of
those who sit out. A plan costs the sum of the prices that it pays, and a price rises by its `step`
with every use, so that the cheapest plan is the most even one.
"""

from typing import Any, TypeAlias

import numpy as np

from engine.jit import inlined
from engine.kernel.rng import STREAM
from league.seating.limits import MAX_PLAYERS, MAX_ROUNDS

# Unsigned, so that indexing by one needs no test for counting from the end.
INDEX = np.uint32
NOBODY = MAX_PLAYERS

MAX_SWAPS = MAX_ROUNDS  # in one move
MAX_MOVE_KINDS = 16

SEAT = np.dtype(
    [
        # Its table, or the bench, is the seats from `start` up to `stop`.
        ("start", INDEX),
        ("stop", INDEX),
        ("previous", INDEX),
        ("next", INDEX),
        ("on_bench", INDEX),
        ("at_larger_table", INDEX),
    ],
    align=True,
)
SWAP = np.dtype([("round", INDEX), ("one", INDEX), ("other", INDEX)], align=True)

_SQUARE = (MAX_PLAYERS, MAX_PLAYERS)
_PLAN = (MAX_ROUNDS, MAX_PLAYERS)

SEARCH_STATE = np.dtype(
    [
        ("players", np.int64),
        ("rounds", np.int64),
        ("seats", SEAT, MAX_PLAYERS),
        ("plan", INDEX, _PLAN),  # the player, by round and seat
        ("cost", np.int64),
        ("best_plan", INDEX, _PLAN),
        ("best_cost", np.int64),
        ("floor", np.int64),  # the search stops at this cost
        # Prices.
        ("meeting", np.int64, _SQUARE),  # for two players at one table
        ("following", np.int64, _SQUARE),  # for one directly before another
        ("resting", np.int64, _SQUARE),  # for two on the bench
        ("sitting", np.int64, _SQUARE),  # for a player in a seat
        ("crowding", np.int64, MAX_PLAYERS),  # for a player at a larger table
        ("meeting_step", np.int64),
        ("following_step", np.int64),
        ("crowding_step", np.int64),
        # What may move.
        ("open_seats", np.int64),  # players in later seats stay put
        ("move_kinds", np.int64, MAX_MOVE_KINDS),  # kinds of move, drawn evenly
        ("move_kind_count", np.int64),
        # The move under way.
        ("swaps", SWAP, MAX_SWAPS),
        ("swap_count", np.int64),
        ("effort_left", np.int64),
        ("temperature", np.float64),
        ("stream", STREAM),
    ],
    align=True,
)

SearchState: TypeAlias = Any
Row: TypeAlias = Any  # one round of a plan


@inlined
def cost_of_taking(state: SearchState, row: Row, seat: Any, player: Any) -> Any:
    """What `player` would pay to take over a seat, apart from crowding."""
    place = state.seats[seat]
    price = state.sitting[player, seat]
    if place.on_bench:
        for other in range(place.start, place.stop):
            price += state.resting[player, row[INDEX(other)]]
        return price - state.resting[player, row[seat]]
    for other in range(place.start, place.stop):
        price += state.meeting[player, row[INDEX(other)]]
    price += state.following[row[place.previous], player] + state.following[player, row[place.next]]
    return price - state.meeting[player, row[seat]]


@inlined
def saving_from_leaving(state: SearchState, row: Row, seat: Any) -> Any:
    """What the player in a seat would save by leaving it, apart from crowding."""
    place = state.seats[seat]
    price = cost_of_taking(state, row, seat, row[seat])
    if place.on_bench:
        return price
    others = np.int64(place.stop) - np.int64(place.start) - 1
    return price - others * state.meeting_step - 2 * state.following_step


@inlined
def _use(prices: Any, first: Any, second: Any, step: int, uses: int) -> Any:
    """Add or take back one use of a price. Returns the change in cost."""
    before = prices[first, second]
    prices[first, second] = after = before + uses * step
    return before if uses > 0 else -after


@inlined
def _pay_for_company(state: SearchState, row: Row, seat: Any, uses: int) -> None:
    place, player = state.seats[seat], row[seat]
    for other_seat in range(place.start, place.stop):
        other = row[INDEX(other_seat)]
        if other in (player, INDEX(NOBODY)):
            continue
        if place.on_bench:
            state.cost += uses * state.resting[player, other]
        else:
            state.cost += _use(state.meeting, player, other, state.meeting_step, uses)
            state.meeting[other, player] = state.meeting[player, other]
    if place.at_larger_table:
        before = state.crowding[player]
        state.crowding[player] = after = before + uses * state.crowding_step
        state.cost += before if uses > 0 else -after


@inlined
def _pay_for_seat(state: SearchState, row: Row, seat: Any, uses: int) -> None:
    place, player = state.seats[seat], row[seat]
    state.cost += uses * state.sitting[player, seat]
    if place.on_bench:
        return
    if row[place.previous] != NOBODY:
        state.cost += _use(state.following, row[place.previous], player, state.following_step, uses)
    if row[place.next] != NOBODY:
        state.cost += _use(state.following, player, row[place.next], state.following_step, uses)


@inlined
def sit(state: SearchState, row: Row, seat: Any, player: Any, changes_table: bool) -> None:
    row[seat] = player
    _pay_for_seat(state, row, seat, 1)
    if changes_table:
        _pay_for_company(state, row, seat, 1)


@inlined
def _stand(state: SearchState, row: Row, seat: Any, changes_table: bool) -> Any:
    _pay_for_seat(state, row, seat, -1)
    if changes_table:
        _pay_for_company(state, row, seat, -1)
    player, row[seat] = row[seat], NOBODY
    return player


@inlined
def make_swap(state: SearchState, swap: Any) -> None:
    """Swap two players, keeping the cost and the prices true. Doing it twice undoes it."""
    row = state.plan[swap.round]
    changes_table = state.seats[swap.one].start != state.seats[swap.other].start
    first = _stand(state, row, swap.one, changes_table)
    second = _stand(state, row, swap.other, changes_table)
    sit(state, row, swap.one, second, changes_table)
    sit(state, row, swap.other, first, changes_table)
    state.effort_left -= 4 if changes_table else 1
