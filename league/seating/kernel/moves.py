"""Changes worth trying. Each only writes down its swaps; the search makes them."""

import math
from typing import Any

import numpy as np

from engine.jit import inlined
from engine.kernel.rng import below
from league.seating.kernel.search_state import INDEX, Room, asking_price, refund
from league.seating.limits import MAX_AT_ONLY_TABLE

TRADE, TRADE_RUNS, TRADE_NIGHTS, SWAP, REVERSE, SHIFT = range(6)

_DRAWS = 1 << 30
_HOPELESS = 14  # a rise of this many temperatures would be accepted once in a million


@inlined
def accepts(room: Room, rise: int) -> bool:
    if rise <= 0:
        return True
    if rise > _HOPELESS * room.temperature:
        return False
    return bool(below(room.stream, _DRAWS) < _DRAWS * math.exp(-rise / room.temperature))


@inlined
def _note(room: Room, round_: int, one: Any, other: Any) -> None:
    swap = room.swaps[room.swap_count]
    swap.round, swap.one, swap.other = round_, one, other
    room.swap_count += 1


@inlined
def find_trade(room: Room, round_: int, seat: Any) -> None:
    """Offer a seat round the other tables, and note the first trade that is accepted.

    Nearly all the work of a search is here, so offers are priced without being made.
    """
    row, here = room.plan[round_], room.seats[seat]
    player, saved = row[seat], refund(room, row, seat)
    other_seat = INDEX(below(room.stream, room.open_seats))
    for _ in range(room.open_seats):
        other_seat = INDEX(other_seat + 1 if other_seat + 1 < room.open_seats else 0)
        there, other = room.seats[other_seat], row[other_seat]
        if there.start == here.start:
            continue
        room.effort_left -= 1
        rise = asking_price(room, row, seat, other) - saved
        rise += asking_price(room, row, other_seat, player) - refund(room, row, other_seat)
        if here.at_larger_table != there.at_larger_table:
            gap = room.crowding[other] - room.crowding[player]
            rise += room.crowding_step + (gap if here.at_larger_table else -gap)
        if accepts(room, rise):
            _note(room, round_, seat, other_seat)
            return


@inlined
def _size(room: Room, seat: Any) -> Any:
    """The size of a seat's table, or as much of the bench as one move may cover."""
    place = room.seats[seat]
    return min(np.int64(place.stop) - np.int64(place.start), MAX_AT_ONLY_TABLE)


@inlined
def _onward(room: Room, seat: Any, places: int) -> Any:
    for _ in range(places):
        seat = room.seats[seat].next
    return seat


@inlined
def _trade_runs(room: Room, round_: int, seat: Any) -> None:
    """Trade two rows of neighbours between tables, so that a couple can move as one."""
    other = INDEX(below(room.stream, room.open_seats))
    longest = min(_size(room, seat), _size(room, other))
    if room.seats[seat].start == room.seats[other].start or longest < 2:
        return
    for _ in range(2 + below(room.stream, 1 + below(room.stream, longest - 1))):
        _note(room, round_, seat, other)
        seat, other = room.seats[seat].next, room.seats[other].next


@inlined
def _trade_nights(room: Room, player: Any) -> None:
    """Swap two players in every round, which changes who meets whom but not how evenly."""
    other = below(room.stream, room.players)
    for round_ in range(room.rounds):
        one = another = -1
        for seat in range(room.open_seats):
            if room.plan[round_, seat] == player:
                one = seat
            elif room.plan[round_, seat] == other:
                another = seat
        if min(one, another) >= 0:
            _note(room, round_, one, another)
    room.effort_left -= room.rounds * room.open_seats // 16


@inlined
def _reverse(room: Room, round_: int, seat: Any, length: int) -> None:
    last = _onward(room, seat, length - 1)
    for _ in range(length // 2):
        _note(room, round_, seat, last)
        seat, last = room.seats[seat].next, room.seats[last].previous


@inlined
def _reorder(room: Room, kind: int, round_: int, seat: Any) -> None:
    """Change the order of the run of neighbours that starts at a seat."""
    if room.seats[seat].on_bench:
        return
    length = 2 + below(room.stream, _size(room, seat) - 1)
    if kind == SWAP:
        _note(room, round_, seat, _onward(room, seat, length - 1))
        return
    if kind == SHIFT:
        # Reversing two parts and then the whole swaps the parts, each in its old order.
        cut = 1 + below(room.stream, length - 1)
        _reverse(room, round_, seat, cut)
        _reverse(room, round_, _onward(room, seat, cut), length - cut)
    _reverse(room, round_, seat, length)


@inlined
def propose(room: Room, kind: int, round_: int, seat: Any) -> None:
    if kind == TRADE_RUNS:
        _trade_runs(room, round_, seat)
    elif kind == TRADE_NIGHTS:
        _trade_nights(room, room.plan[round_, seat])
    else:
        _reorder(room, kind, round_, seat)
