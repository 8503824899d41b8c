"""Changes worth trying. Each only writes down its swaps; the search makes them."""

import math
from typing import Any

import numpy as np

from engine.jit import inlined
from engine.kernel.rng import below
from league.seating.kernel.search_state import (
    INDEX,
    SearchState,
    cost_of_taking,
    saving_from_leaving,
)
from league.seating.limits import MAX_AT_ONLY_TABLE

TRADE, TRADE_RUNS, TRADE_NIGHTS, SWAP, REVERSE, SHIFT = range(6)

_DRAWS = 1 << 30
_HOPELESS = 14  # a rise of this many temperatures would be accepted once in a million


@inlined
def accepts(state: SearchState, rise: int) -> bool:
    if rise <= 0:
        return True
    if rise > _HOPELESS * state.temperature:
        return False
    return bool(below(state.stream, _DRAWS) < _DRAWS * math.exp(-rise / state.temperature))


@inlined
def _add_swap(state: SearchState, round_: int, one: Any, other: Any) -> None:
    swap = state.swaps[state.swap_count]
    swap.round, swap.one, swap.other = round_, one, other
    state.swap_count += 1


@inlined
def find_trade(state: SearchState, round_: int, seat: Any) -> None:
    """Offer a seat round the other tables, and note the first trade that is accepted.

    Nearly all the work of a search is here, so offers are priced without being made.
    """
    row, here = state.plan[round_], state.seats[seat]
    player, saved = row[seat], saving_from_leaving(state, row, seat)
    other_seat = INDEX(below(state.stream, state.open_seats))
    for _ in range(state.open_seats):
        other_seat = INDEX(other_seat + 1 if other_seat + 1 < state.open_seats else 0)
        there, other = state.seats[other_seat], row[other_seat]
        if there.start == here.start:
            continue
        state.effort_left -= 1
        rise = cost_of_taking(state, row, seat, other) - saved
        rise += cost_of_taking(state, row, other_seat, player) - saving_from_leaving(
            state, row, other_seat
        )
        if here.at_larger_table != there.at_larger_table:
            gap = state.crowding[other] - state.crowding[player]
            rise += state.crowding_step + (gap if here.at_larger_table else -gap)
        if accepts(state, rise):
            _add_swap(state, round_, seat, other_seat)
            return


@inlined
def _size(state: SearchState, seat: Any) -> Any:
    """The size of a seat's table, or as much of the bench as one move may cover."""
    place = state.seats[seat]
    return min(np.int64(place.stop) - np.int64(place.start), MAX_AT_ONLY_TABLE)


@inlined
def _onward(state: SearchState, seat: Any, places: int) -> Any:
    for _ in range(places):
        seat = state.seats[seat].next
    return seat


@inlined
def _trade_runs(state: SearchState, round_: int, seat: Any) -> None:
    """Trade two rows of neighbours between tables, so that a couple can move as one."""
    other = INDEX(below(state.stream, state.open_seats))
    longest = min(_size(state, seat), _size(state, other))
    if state.seats[seat].start == state.seats[other].start or longest < 2:
        return
    for _ in range(2 + below(state.stream, 1 + below(state.stream, longest - 1))):
        _add_swap(state, round_, seat, other)
        seat, other = state.seats[seat].next, state.seats[other].next


@inlined
def _trade_nights(state: SearchState, player: Any) -> None:
    """Swap two players in every round, which changes who meets whom but not how evenly."""
    other = below(state.stream, state.players)
    for round_ in range(state.rounds):
        one = another = -1
        for seat in range(state.open_seats):
            if state.plan[round_, seat] == player:
                one = seat
            elif state.plan[round_, seat] == other:
                another = seat
        if min(one, another) >= 0:
            _add_swap(state, round_, one, another)
    state.effort_left -= state.rounds * state.open_seats // 16


@inlined
def _reverse(state: SearchState, round_: int, seat: Any, length: int) -> None:
    last = _onward(state, seat, length - 1)
    for _ in range(length // 2):
        _add_swap(state, round_, seat, last)
        seat, last = state.seats[seat].next, state.seats[last].previous


@inlined
def _reorder(state: SearchState, kind: int, round_: int, seat: Any) -> None:
    """Change the order of the run of neighbours that starts at a seat."""
    if state.seats[seat].on_bench:
        return
    length = 2 + below(state.stream, _size(state, seat) - 1)
    if kind == SWAP:
        _add_swap(state, round_, seat, _onward(state, seat, length - 1))
        return
    if kind == SHIFT:
        # Reversing two parts and then the whole swaps the parts, each in its old order.
        cut = 1 + below(state.stream, length - 1)
        _reverse(state, round_, seat, cut)
        _reverse(state, round_, _onward(state, seat, cut), length - cut)
    _reverse(state, round_, seat, length)


@inlined
def propose(state: SearchState, kind: int, round_: int, seat: Any) -> None:
    if kind == TRADE_RUNS:
        _trade_runs(state, round_, seat)
    elif kind == TRADE_NIGHTS:
        _trade_nights(state, state.plan[round_, seat])
    else:
        _reorder(state, kind, round_, seat)
