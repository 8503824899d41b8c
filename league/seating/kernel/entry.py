"""Simulated annealing: the compiled functions that Python calls."""

from pathlib import Path
from typing import Any

from engine.jit import Cache, inlined
from engine.kernel import bits, rng
from engine.kernel.rng import below
from league.seating.kernel import moves
from league.seating.kernel.search_state import INDEX, NOBODY, Room, Row, make_swap, refund, sit

cache = Cache(Path(__file__).parents[1], Path(bits.__file__), Path(rng.__file__))

_COOLING_STAGES = 16
# Moving those who pay nothing seldom helps, so they get one turn in this many.
_CONTENTED_TURNS = 32


@cache.compiled
def take_seats(room: Room) -> None:
    """Seat everyone as `best_plan` says, at prices that no plan has used yet."""
    room.cost = 0
    for round_ in range(room.rounds):
        row = room.plan[round_]
        for seat in range(room.players):
            row[seat] = NOBODY
        for seat in range(room.players):
            sit(room, row, INDEX(seat), room.best_plan[round_, seat], True)
    room.best_cost = room.cost


@inlined
def _is_contented(room: Room, row: Row, seat: Any) -> bool:
    if room.seats[seat].at_larger_table and room.crowding[row[seat]] > room.crowding_step:
        return False
    return bool(refund(room, row, seat) <= 0)


@inlined
def _keep_as_best(room: Room) -> None:
    room.best_cost = room.cost
    for round_ in range(room.rounds):
        for seat in range(room.players):
            room.best_plan[round_, seat] = room.plan[round_, seat]


@inlined
def _try_move(room: Room) -> None:
    round_ = below(room.stream, room.rounds)
    seat = INDEX(below(room.stream, room.open_seats))
    room.effort_left -= 1
    if _is_contented(room, room.plan[round_], seat) and below(room.stream, _CONTENTED_TURNS):
        return

    room.swap_count = 0
    kind = room.menu[below(room.stream, room.menu_length)]
    if kind == moves.TRADE:
        moves.find_trade(room, round_, seat)
    else:
        moves.propose(room, kind, round_, seat)

    cost_before = room.cost
    for index in range(room.swap_count):
        make_swap(room, room.swaps[index])
    if kind != moves.TRADE and not moves.accepts(room, room.cost - cost_before):
        for index in range(room.swap_count - 1, -1, -1):
            make_swap(room, room.swaps[index])
    elif room.cost < room.best_cost:
        _keep_as_best(room)


@cache.compiled
def anneal(room: Room, effort: int, hot: float, cold: float) -> None:
    """Cool from `hot` to `cold`. A unit of effort is about the pricing of one trade."""
    room.effort_left = 0
    for stage in range(_COOLING_STAGES):
        room.temperature = hot * (cold / hot) ** (stage / (_COOLING_STAGES - 1))
        room.effort_left += 1 + effort // _COOLING_STAGES
        while room.effort_left > 0 and room.best_cost != room.floor:
            _try_move(room)
