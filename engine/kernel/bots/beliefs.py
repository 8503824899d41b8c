"""The chance that each rival holds each card, from one seat's side of the table."""

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets
from engine.kernel.bots.card_counting import unseen_in_hand
from engine.kernel.bots.inference import doubt
from engine.kernel.cardsets import ANY_CARD, RANKS, SUITS, CardSet
from engine.kernel.memory import Beliefs, Notes
from engine.kernel.network import FLOAT
from engine.kernel.state import Table
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK

_NORMALISING_ROUNDS = 2
_ONE, _TINY = FLOAT(1), FLOAT(1e-6)


@separate
def form(table: Table, notes: Notes, hand: CardSet, beliefs: Beliefs) -> None:
    once, twice = ANY_CARD, ANY_CARD * (table.players > MAX_PLAYERS_WITH_ONE_PACK)
    for cards in (hand, table.trick, table.latest_discards, table.older_discards):
        once, twice = cardsets.without(once, twice, cards)
    beliefs.outside, beliefs.doubled = once, twice
    seat = table.next[table.turn]
    while seat != table.turn:
        once, twice = cardsets.without(once, twice, table.seen_in_hand[seat])
        seat = table.next[seat]
    beliefs.unseen = once

    _set_initial_weights(table, notes, beliefs)
    for _ in range(_NORMALISING_ROUNDS):
        _normalise(table, twice, beliefs)
    seat = table.next[table.turn]
    while seat != table.turn:
        _sum_up(seat, table.seen_in_hand[seat].once, beliefs)
        seat = table.next[seat]


@inlined
def _set_initial_weights(table: Table, notes: Notes, beliefs: Beliefs) -> None:
    seat = table.next[table.turn]
    while seat != table.turn:
        reading, holds = notes.readings[seat], beliefs.holds[seat]
        for card in range(64):
            holds[card] = 0
        left = beliefs.unseen & ~reading.voids
        while left:
            card = bits.lowest(left)
            left &= left - 1
            holds[card] = FLOAT(256 >> doubt(reading, card))
        seat = table.next[seat]


@inlined
def _normalise(table: Table, twice: int, beliefs: Beliefs) -> None:
    """Scale each hand to its size, and then each card to its number of copies."""
    claims = beliefs.claims
    for card in range(64):
        claims[card] = _TINY
    seat = table.next[table.turn]
    while seat != table.turn:
        holds, total = beliefs.holds[seat], _TINY
        for card in range(16):
            total += holds[card] + holds[card + 16] + (holds[card + 32] + holds[card + 48])
        scale = FLOAT(unseen_in_hand(table, seat)) / total
        for card in range(64):
            holds[card] *= scale
            claims[card] += holds[card]
        seat = table.next[seat]
    for card in range(64):
        claims[card] = FLOAT(1 + (twice >> card & 1)) / claims[card]
    seat = table.next[table.turn]
    while seat != table.turn:
        holds = beliefs.holds[seat]
        for card in range(64):
            holds[card] = min(holds[card] * claims[card], _ONE)
        seat = table.next[seat]


@inlined
def _sum_up(seat: int, seen: int, beliefs: Beliefs) -> None:
    holds, below, above = beliefs.holds[seat], beliefs.none_below[seat], beliefs.none_above[seat]
    while seen:
        holds[bits.lowest(seen)] = _ONE
        seen &= seen - 1
    for suit in range(SUITS):
        two = suit << 4
        ace = two + RANKS - 1
        length, none_lower, none_higher = FLOAT(0), _ONE, _ONE
        for rank in range(RANKS):
            below[two + rank], above[ace - rank] = none_lower, none_higher
            length += holds[two + rank]
            none_lower *= _ONE - holds[two + rank]
            none_higher *= _ONE - holds[ace - rank]
        below[ace + 1], beliefs.lengths[seat, suit] = none_lower, length


@inlined
def lacks_suit(beliefs: Beliefs, seat: int, suit: int) -> float:
    return float(beliefs.none_below[seat, (suit << 4) + RANKS])
