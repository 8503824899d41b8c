"""Guessing the hidden hands.

The unseen cards lie in places, each of which belongs to a seat, so every guess has the right
numbers of cards. One guess leads to the next by random exchanges, which never give a seat a suit
that it lacks, and less often a card that is in doubt (the Metropolis algorithm).
"""

from engine.jit import inlined
from engine.kernel import bits, cardsets, structs
from engine.kernel.bots.inference import doubt
from engine.kernel.cardsets import ACE_OF_SPADES, ANY_CARD, CardSet
from engine.kernel.memory import Scratch
from engine.kernel.rng import Stream, below
from engine.kernel.state import Table
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK

_IMPOSSIBLE = 60
_SWEEPS_TO_SETTLE = 8


@inlined
def prepare(table: Table, hand: CardSet, stream: Stream, scratch: Scratch) -> None:
    """Make a first guess. The history must have been read into `scratch.notes`."""
    _note_known_cards(table, hand, scratch)
    _lay_out(table, scratch)
    places, doubts = scratch.places, scratch.doubts
    # The true hands fit, so some chain of exchanges always mends a misplaced card.
    for index in range(scratch.unseen):
        place = places[index]
        while doubts[place.seat, place.card] == _IMPOSSIBLE:
            other = places[below(stream, scratch.unseen)]
            if doubts[other.seat, place.card] != _IMPOSSIBLE:
                place.card, other.card = other.card, place.card
    _exchange(stream, scratch, _SWEEPS_TO_SETTLE)


@inlined
def guess(table: Table, stream: Stream, scratch: Scratch) -> None:
    """Put the next guess at all the hands in `scratch.guess`."""
    _exchange(stream, scratch, 1)
    for seat in range(table.players):
        structs.copy(scratch.guess[seat], scratch.known[seat])
    for index in range(scratch.unseen):
        place = scratch.places[index]
        cardsets.add(scratch.guess[place.seat], int(place.card))


@inlined
def _note_known_cards(table: Table, hand: CardSet, scratch: Scratch) -> None:
    known = scratch.known
    for seat in range(table.players):
        structs.copy(known[seat], table.seen_in_hand[seat])
    if table.demanded == 1 << ACE_OF_SPADES:
        cardsets.add(known[table.leader], ACE_OF_SPADES)
    structs.copy(known[table.turn], hand)


@inlined
def _lay_out(table: Table, scratch: Scratch) -> None:
    """Put the unseen cards in places, in any order, and weigh each against each seat."""
    known, pool = scratch.known, scratch.pool
    pool.once = ANY_CARD
    pool.twice = ANY_CARD if table.players > MAX_PLAYERS_WITH_ONE_PACK else 0
    for cards in (table.trick, table.latest_discards, table.older_discards):
        cardsets.remove_all(pool, cards)
    for seat in range(table.players):
        cardsets.remove_all(pool, known[seat])

    unseen_cards = pool.once
    scratch.unseen = 0
    for seat in range(table.players):
        for _ in range(table.hand_sizes[seat] - cardsets.size(known[seat], ANY_CARD)):
            card = bits.lowest(pool.once)
            cardsets.remove(pool, card)
            scratch.places[scratch.unseen].seat = seat
            scratch.places[scratch.unseen].card = card
            scratch.unseen += 1
        reading, left = scratch.notes.readings[seat], unseen_cards
        while left:
            card = bits.lowest(left)
            left &= left - 1
            is_void = reading.voids >> card & 1
            scratch.doubts[seat, card] = _IMPOSSIBLE if is_void else doubt(reading, card)


@inlined
def _exchange(stream: Stream, scratch: Scratch, sweeps: int) -> None:
    places, doubts = scratch.places, scratch.doubts
    for _ in range(sweeps):
        for index in range(scratch.unseen):
            # One random number picks the other place, and settles whether to exchange with it.
            number = below(stream, scratch.unseen << 16)
            place, other = places[index], places[number >> 16]
            mine, theirs = place.card, other.card
            more_doubt = (
                doubts[place.seat, theirs]
                + doubts[other.seat, mine]
                - doubts[place.seat, mine]
                - doubts[other.seat, theirs]
            )
            is_made = number & 0xFFFF < 0x10000 >> min(max(int(more_doubt), 0), 17)
            place.card = theirs if is_made else mine
            other.card = mine if is_made else theirs
