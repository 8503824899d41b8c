"""Card counting: where the other cards are, and what is likely to become of a trick.

Chances and heights are whole numbers from 0 to `CERTAIN`, so every processor gets the same.
"""

from typing import NamedTuple

import numpy as np

from engine.jit import inlined
from engine.kernel import bits, cardsets
from engine.kernel.cardsets import ANY_CARD, RANKS, CardSet, suit_of, whole_suit
from engine.kernel.state import MAX_CARDS, Table
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK

_PRECISION = 8
CERTAIN = 1 << _PRECISION
_SHARES = 32

# By a hand's share of the unseen cards, and a number of them: the chance that it holds none.
_HOLDS_NONE = np.array(
    [
        [CERTAIN * (_SHARES - share) ** cards // _SHARES**cards for cards in range(16)]
        for share in range(_SHARES + 1)
    ],
    np.int16,
)
# By the number of unseen cards, with 16 more bits of precision.
_SHARE_PER_CARD = np.array(
    [(_SHARES << 16) // max(n, 1) + 1 for n in range(MAX_CARDS + 1)], np.int64
)
# By the number of cards in a suit, and how many of them are lower. With none, a card is highest.
_HEIGHTS = np.array(
    [
        [CERTAIN * lower // cards if cards else CERTAIN for lower in range(16)]
        for cards in range(RANKS + 1)
    ],
    np.int16,
)


class Count(NamedTuple):
    outside: int  # a mask of the cards in other hands
    unseen: int  # those of them that nobody was seen to pick up
    share_per_card: int  # what each unseen card adds to its holder's share of them
    previous: int  # the seat that plays just before


class Outlook(NamedTuple):
    """The chances of what follows a card that goes on top, if everyone ducks who can."""

    picks_up: int
    keeps_lead: int
    is_cut: int  # there is a thulla, whoever picks up


@inlined
def count_cards(table: Table, hand: CardSet) -> Count:
    once = twice = 0
    for cards in (hand, table.trick, table.latest_discards, table.older_discards):
        twice |= cards.twice | once & cards.once
        once |= cards.once
    outside = ANY_CARD & ~(once if table.players <= MAX_PLAYERS_WITH_ONE_PACK else twice)

    unseen, unseen_cards = outside, 0
    seat = table.turn
    while table.next[seat] != table.turn:
        seat = table.next[seat]
        unseen &= ~table.seen_in_hand[seat].once
        unseen_cards += unseen_in_hand(table, seat)
    return Count(outside, unseen, _SHARE_PER_CARD[np.uint64(unseen_cards)], seat)


@inlined
def unseen_in_hand(table: Table, seat: int) -> int:
    held: int = table.hand_sizes[seat]
    return held - cardsets.size(table.seen_in_hand[seat], ANY_CARD)


@inlined
def height(count: Count, card: int) -> int:
    """The share of its suit, in other hands, that can duck under a card."""
    rivals = count.outside & whole_suit(suit_of(card))
    lower = bits.count(rivals & cardsets.up_to(card))
    return int(_HEIGHTS[np.uint64(bits.count(rivals)), np.uint64(lower)])


@inlined
def lacks(table: Table, count: Count, seat: int, cards: int) -> int:
    """The chance that a seat holds none of these cards, which are of one suit."""
    share = unseen_in_hand(table, seat) * count.share_per_card >> 16
    possible = bits.count(cards & count.unseen & ~table.unfollowed[seat])
    none_seen: bool = table.seen_in_hand[seat].once & cards == 0
    return int(_HOLDS_NONE[np.uint64(share), np.uint64(possible)]) * none_seen


@inlined
def outlook(table: Table, count: Count, card: int) -> Outlook:
    suit = whole_suit(suit_of(card))
    picks_up, on_top, uncut = 0, CERTAIN, CERTAIN
    seat = table.next[table.turn]
    while seat != table.leader:
        cuts = lacks(table, count, seat, suit)
        cannot_duck = lacks(table, count, seat, suit & cardsets.up_to(card))
        picks_up += both(on_top, cuts)
        on_top = both(on_top, CERTAIN - cannot_duck)
        uncut = both(uncut, CERTAIN - cuts)
        seat = table.next[seat]
    return Outlook(picks_up, on_top, CERTAIN - uncut)


@inlined
def both(chance: int, other_chance: int) -> int:
    return chance * other_chance >> _PRECISION
