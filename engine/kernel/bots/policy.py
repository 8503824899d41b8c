"""The network's evaluation of a position and its moves, with no search."""

from typing import Any

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets, network
from engine.kernel.bots import beliefs, features
from engine.kernel.bots.card_counting import count_cards
from engine.kernel.cardsets import CardSet
from engine.kernel.memory import Mind, Notes
from engine.kernel.network import Network
from engine.kernel.play import legal_cards
from engine.kernel.state import DECLINE, TAKE, TO_ANSWER_OFFER, Table


@separate
def list_moves(table: Table, hand: CardSet, mind: Mind) -> int:
    """Put the moves that differ in `mind.moves`, and return their number."""
    if table.phase == TO_ANSWER_OFFER:
        mind.moves[0], mind.moves[1] = DECLINE, TAKE
        return 1 if table.players_in == 2 else 2  # to take the last other hand is to lose
    listed, left = 0, legal_cards(table, hand)
    rivals = count_cards(table, hand).outside | table.trick.once
    while left:
        equals = cardsets.lowest_run(left, rivals)
        left &= ~equals
        mind.moves[listed] = bits.highest(equals)
        listed += 1
    return listed


@inlined
def danger(
    net: Network, table: Table, notes: Notes, hand: CardSet, is_even: bool, mind: Mind
) -> float:
    """The log-odds that the seat whose turn it is will lose."""
    beliefs.form(table, notes, hand, mind.beliefs)
    features.of_table(table, notes, mind.beliefs, is_even, mind.sight.table)
    features.of_suits(table, hand, mind.beliefs, mind.sight.suits)
    return network.evaluate_position(net, mind.sight, mind.layers)


@inlined
def score_moves(net: Network, table: Table, hand: CardSet, listed: int, mind: Mind) -> None:
    """Call `list_moves` and `danger` first. Fills `mind.liking` with each move's log-odds."""
    moves = mind.moves[:listed]
    features.of_moves(table, hand, mind.beliefs, moves, mind.sight.moves)
    network.score_moves(net, mind.sight, mind.layers, moves, mind.liking)


@inlined
def favourite(liking: Any) -> int:
    best = 0
    for index in range(len(liking)):
        best = index if liking[index] > liking[best] else best
    return best
