"""Simulated annealing: the compiled functions that Python calls."""

from typing import Any

from engine.jit import compiled, inlined
from engine.kernel.rng import below
from league.seating.compiled_part import PLANNER
from league.seating.kernel import moves
from league.seating.kernel.search_state import (
    INDEX,
    NOBODY,
    Row,
    SearchState,
    make_swap,
    saving_from_leaving,
    sit,
)

_COOLING_STAGES = 16
# Moving those who pay nothing seldom helps, so they get one turn in this many.
_TURNS_IF_FREE = 32


@compiled(PLANNER)
def take_seats(state: SearchState) -> None:
    """Seat everyone as `best_plan` says, at prices that no plan has used yet."""
    state.cost = 0
    for round_ in range(state.rounds):
        row = state.plan[round_]
        for seat in range(state.players):
            row[seat] = NOBODY
        for seat in range(state.players):
            sit(state, row, INDEX(seat), state.best_plan[round_, seat], True)
    state.best_cost = state.cost


@inlined
def _costs_nothing(state: SearchState, row: Row, seat: Any) -> bool:
    if state.seats[seat].at_larger_table and state.crowding[row[seat]] > state.crowding_step:
        return False
    return bool(saving_from_leaving(state, row, seat) <= 0)


@inlined
def _keep_as_best(state: SearchState) -> None:
    state.best_cost = state.cost
    for round_ in range(state.rounds):
        for seat in range(state.players):
            state.best_plan[round_, seat] = state.plan[round_, seat]


@inlined
def _try_move(state: SearchState) -> None:
    round_ = below(state.stream, state.rounds)
    seat = INDEX(below(state.stream, state.open_seats))
    state.effort_left -= 1
    if _costs_nothing(state, state.plan[round_], seat) and below(state.stream, _TURNS_IF_FREE):
        return

    state.swap_count = 0
    kind = state.move_kinds[below(state.stream, state.move_kind_count)]
    if kind == moves.TRADE:
        moves.find_trade(state, round_, seat)
    else:
        moves.propose(state, kind, round_, seat)

    cost_before = state.cost
    for index in range(state.swap_count):
        make_swap(state, state.swaps[index])
    if kind != moves.TRADE and not moves.accepts(state, state.cost - cost_before):
        for index in range(state.swap_count - 1, -1, -1):
            make_swap(state, state.swaps[index])
    elif state.cost < state.best_cost:
        _keep_as_best(state)


@compiled(PLANNER)
def anneal(state: SearchState, effort: int, hot: float, cold: float) -> None:
    """Cool from `hot` to `cold`. A unit of effort is about the pricing of one trade."""
    state.effort_left = 0
    for stage in range(_COOLING_STAGES):
        state.temperature = hot * (cold / hot) ** (stage / (_COOLING_STAGES - 1))
        state.effort_left += 1 + effort // _COOLING_STAGES
        while state.effort_left > 0 and state.best_cost != state.floor:
            _try_move(state)
