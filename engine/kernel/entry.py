"""The compiled functions that Python calls.

Each takes a `buffer`: an array whose one element is the deal's state. Passing an array to numba
takes under a microsecond, while passing a bare record makes numpy describe all its fields first.
"""

from typing import Any

from engine.bots import EXPERT, MASTER
from engine.compiled_parts import NETWORKS, RULES
from engine.jit import compiled, inlined, variable
from engine.kernel import bots, cardsets, dealing, play, rng
from engine.kernel.bots import coach, grandmaster, master
from engine.kernel.cardsets import ANY_CARD
from engine.kernel.deep_network import PLAYER
from engine.kernel.state import NOBODY, OVER, TAKE, TO_ANSWER_OFFER, TO_DRAW, TO_PLAY, State
from engine.tally import CARDS_PLAYED, STALLS, THULLAS

NOT_BUILT_IN = -1
_IS_GIVEN = variable(True)


@compiled(RULES, is_quick=True)
def start_shuffled(buffer: Any, number: int, dealer: int) -> None:
    state = buffer[0]
    dealing.clear_table(state, number, dealer)
    play.open_trick(state.table, dealing.deal_cards(state))


@compiled(RULES, is_quick=True)
def start_from(buffer: Any, dealer: int, leader: int, hands: Any) -> None:
    """After the seats' `hands` come the discards. With any of those, the first trick is over."""
    state = buffer[0]
    table, discards = state.table, hands[state.table.players]
    dealing.clear_table(state, 0, dealer)
    cardsets.add_all(table.older_discards, discards)
    table.tricks = discards.once != 0
    for seat in range(table.players):
        cardsets.add_all(state.hands[seat], hands[seat])
        table.hand_sizes[seat] = cardsets.size(hands[seat], ANY_CARD)
        if table.hand_sizes[seat] == 0:
            play.leave_table(table, seat)
    play.open_trick(table, leader)


@compiled(RULES, is_quick=True)
def legal_cards(buffer: Any) -> int:
    state = buffer[0]
    if state.table.phase == TO_DRAW:
        return int(play.drawable_cards(state).once)
    return play.legal_cards(state.table, state.hands[state.table.turn])


@compiled(RULES, is_quick=True)
def is_shoot_out(buffer: Any) -> bool:
    return play.is_shoot_out(buffer[0].table)


@inlined
def _choose_move(state: State, bot: int) -> int:
    table = state.table
    if table.phase == TO_DRAW:
        return cardsets.pick(play.drawable_cards(state), ANY_CARD, state.draw_stream)
    return bots.choose(bot, state)


@compiled(RULES, is_quick=True)
def make_move(buffer: Any, move: int, is_given: bool) -> None:
    """`is_given` is false for a move from `choose_move`, which has advanced the random stream."""
    state = buffer[0]
    if is_given and state.table.phase == TO_PLAY:
        # Advance it as `random` would, or the seat's next suggestion would reuse this number.
        rng.skip(state.seat_streams[state.table.turn])
    play.make_move(state, move)


@compiled(RULES, is_quick=True)
def replay_moves(buffer: Any, seats: Any, moves: Any) -> None:
    """Make the legal moves of a history, and decline the offers that it leaves out."""
    table = buffer[0].table
    for index in range(len(moves)):
        taker = seats[index] if moves[index] == TAKE else NOBODY
        while table.phase == TO_ANSWER_OFFER and table.turn != taker:
            play.decline(table)
        make_move(buffer, moves[index], _IS_GIVEN)


@compiled(RULES, is_quick=lambda buffer, bot: bot != EXPERT)
def choose_move(buffer: Any, bot: int) -> int:
    """A simple bot's or `expert`'s move or, when a draw is due, the card that comes up."""
    return _choose_move(buffer[0], bot)


@compiled(NETWORKS)
def choose_as_master(buffer: Any, bot: int) -> int:
    state = buffer[0]
    table, history = state.table, state.log[: state.logged]
    hand, stream = state.hands[table.turn], state.seat_streams[table.turn]
    budget = master.BUDGET * (bot == MASTER)
    return master.choose(table, history, hand, stream, state.scratch, budget)


@compiled(NETWORKS, is_quick=True)
def choose_as_grandmaster(buffer: Any, networks: Any) -> int:
    """The weights are an argument because numba cannot cache code with so large a constant."""
    state = buffer[0]
    table, history = state.table, state.log[: state.logged]
    hand = state.hands[table.turn]
    return grandmaster.choose(networks[PLAYER], table, history, hand, state.scratch)


@compiled(RULES)
def advance(buffer: Any, lineup: Any) -> None:
    """Play on until the deal is over, or a bot that is external or has a network must choose."""
    state = buffer[0]
    table = state.table
    while table.phase != OVER:
        bot = lineup[table.turn]
        if (bot == NOT_BUILT_IN or bot >= MASTER) and table.phase != TO_DRAW:
            return
        play.make_move(state, _choose_move(state, bot))


@compiled(RULES)
def play_deals(
    buffer: Any, start: int, stop: int, lineups: Any, dealers: Any, losses: Any, totals: Any
) -> None:
    """Add to the `losses` and `totals` of each match. One with a dealer of NOBODY is left out."""
    table = buffer[0].table
    for number in range(start, stop):
        match = number % len(lineups)
        if dealers[match] == NOBODY:
            continue
        start_shuffled(buffer, number, dealers[match])
        advance(buffer, lineups[match])
        losses[match, table.loser] += 1
        totals[match, CARDS_PLAYED] += table.cards_played
        totals[match, THULLAS] += table.thullas
        totals[match, STALLS] += table.stalled


@compiled(NETWORKS)
def evaluate_moves(
    buffer: Any, networks: Any, key: Any, budget: int, steps: int, costs: Any
) -> tuple[int, int, bool]:
    """Returns what `coach.try_moves` does, and whether `solver.chances` has exact answers."""
    state = buffer[0]
    table, scratch = state.table, state.scratch
    hand, history = state.hands[table.turn], state.log[: state.logged]
    is_solved = master.is_solved(table, hand, steps, scratch)
    rng.start(scratch.stream, key, state.logged, 0)
    trials, listed = coach.try_moves(networks, table, history, hand, scratch, budget, costs)
    return trials, listed, is_solved
