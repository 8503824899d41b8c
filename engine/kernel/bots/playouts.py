"""Playing a simulated deal to its end, by the same rules as a real one."""

from engine.bots import COUNTER, RANDOM, STEADY
from engine.jit import inlined, separate
from engine.kernel import cardsets, play, structs
from engine.kernel.bots import counter, steady
from engine.kernel.cardsets import ANY_CARD
from engine.kernel.memory import Scratch
from engine.kernel.rng import Stream, below
from engine.kernel.state import (
    DECLINE,
    NEVER,
    OVER,
    TO_DRAW,
    TO_PLAY,
    State,
    Table,
)

LOSS = 8
_COST_OF_NEXT_TO_LAST = 1
_CAUTIOUS_IN_16 = 12
_LAPSES_OF_ERRATIC = 1


@inlined
def choose_stand_ins(table: Table, stream: Stream, scratch: Scratch) -> None:
    """Choose a bot to stand in for each seat: the one that its play has been most like."""
    for seat in range(table.players):
        reading = scratch.notes.readings[seat]
        if seat == table.turn:
            scratch.cast[seat] = COUNTER
        elif reading.sound.lapses >= _LAPSES_OF_ERRATIC:
            scratch.cast[seat] = RANDOM
        elif reading.cautious.lapses or below(stream, 16) >= _CAUTIOUS_IN_16:
            scratch.cast[seat] = COUNTER
        else:
            scratch.cast[seat] = STEADY


@separate
def play_out(real_table: Table, move: int, luck: Stream, scratch: Scratch) -> tuple[int, int]:
    """Make a move with the guessed hands, and play on until its player is out of the deal.

    Returns the cost of the outcome to that player, and the number of moves made.
    """
    world, player = scratch.world, real_table.turn
    table, moves = world.table, 0
    set_up_world(real_table, luck, scratch)
    while True:
        world.logged = 0
        play.make_move(world, move)
        moves += 1
        if table.phase == OVER:
            return LOSS if table.loser == player else _COST_OF_NEXT_TO_LAST, moves
        if table.away >> player & 1:
            return 0, moves
        move = simple_move(world, scratch.cast[table.turn])


@inlined
def set_up_world(real_table: Table, luck: Stream, scratch: Scratch) -> None:
    """Make `scratch.world` this table, with the guessed hands."""
    world = scratch.world
    structs.copy(world.table, real_table)
    for seat in range(real_table.players):
        structs.copy(world.hands[seat], scratch.guess[seat])
    structs.copy(world.stream, luck)
    world.table.rules.take_hand = NEVER  # Takes are rare, and offering them would double the work.


@inlined
def simple_move(world: State, bot: int) -> int:
    table, stream = world.table, world.stream
    hand = world.hands[table.turn]
    if table.phase == TO_DRAW:
        return cardsets.pick(play.drawable_cards(world), ANY_CARD, stream)
    if table.phase != TO_PLAY:
        return DECLINE
    if bot == COUNTER:
        return counter.choose(table, hand)
    if bot == STEADY:
        return steady.choose_card(table, hand)
    return cardsets.pick(hand, play.legal_cards(table, hand), stream)
