"""A position as numbers for the network. A change here needs the network trained again.

Three rivals are described, by their place: the next, the one after, and the one before.
"""

from typing import Any

import numpy as np

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets
from engine.kernel.bots.beliefs import lacks_suit
from engine.kernel.bots.card_counting import unseen_in_hand
from engine.kernel.cardsets import ANY_CARD, SUITS, CardSet, suit_of, up_to, whole_suit
from engine.kernel.memory import Beliefs, Notes
from engine.kernel.state import (
    DECLINE,
    NEVER,
    NO_SUIT,
    NOBODY,
    PASS_LEAD,
    TAKE,
    TAKE_CARD,
    THROWN,
    TO_ANSWER_OFFER,
    UNFOLLOWED,
    Table,
)
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK

_OF_THE_TABLE_ALONE, _OF_A_RIVAL = 32, 13
_OF_A_SUIT_ALONE, _OF_A_RIVALS_SUIT = 27, 9
_OF_A_CARD_ALONE = 21


@separate
def of_table(table: Table, notes: Notes, beliefs: Beliefs, is_even: bool, out: Any) -> None:
    """`is_even` says that the others play as well as this seat does."""
    me, rules, players_in = table.turn, table.rules, table.players_in
    is_led, held = table.led_suit != NO_SUIT, table.hand_sizes[me]
    played, fewest, in_all = cardsets.size(table.trick, ANY_CARD), 13, 0
    seat = table.next[me]
    while seat != me:
        fewest, in_all = min(fewest, table.hand_sizes[seat]), in_all + table.hand_sizes[seat]
        seat = table.next[seat]

    _clear(out)
    out[min(players_in, 6) - 2] = 1
    out[5] = 2 / players_in
    out[6] = table.players > MAX_PLAYERS_WITH_ONE_PACK
    out[7] = table.tricks == 0
    out[8] = not is_led
    out[9] = table.phase == TO_ANSWER_OFFER
    out[10] = played / 4
    out[11] = (players_in - played - 1) / 4
    out[12] = is_led and table.next[me] == table.leader
    out[13], out[14], out[15] = held / 10, min(held, 5) / 4, held <= 2
    out[16], out[17] = fewest / 8, in_all / (players_in - 1) / 10
    out[18], out[19] = rules.empty_lead == PASS_LEAD, rules.empty_lead == TAKE_CARD
    out[20] = rules.take_hand != NEVER
    out[21] = rules.trump == UNFOLLOWED and table.trump == NO_SUIT
    out[22] = rules.trump == THROWN and table.trump == NO_SUIT
    out[23] = table.trump != NO_SUIT
    out[24] = table.led_by_draw
    out[25] = table.top_strength > table.highest_followed
    out[26], out[27] = min(table.pick_ups, 8) / 8, table.pick_ups / 50
    out[28] = bits.count(table.emptied)
    out[29] = me == table.leader
    out[30] = cardsets.size(table.seen_in_hand[me], ANY_CARD) / held
    out[31] = is_even
    for place, rival in enumerate(rivals_of(table)):
        if rival != NOBODY:
            at = _OF_THE_TABLE_ALONE + place * _OF_A_RIVAL
            _of_rival(table, notes, beliefs, rival, out[at:])


@inlined
def _of_rival(table: Table, notes: Notes, beliefs: Beliefs, seat: int, out: Any) -> None:
    held, reading = table.hand_sizes[seat], notes.readings[seat]
    is_led = table.led_suit != NO_SUIT
    out[0], out[1], out[2], out[3] = held / 10, min(held, 5) / 4, held <= 1, held == 2
    out[4] = unseen_in_hand(table, seat) / 10
    out[5], out[6] = is_led and seat == table.top_seat, seat == table.leader
    out[7], out[8] = reading.sound.lapses > 0, min(reading.sound.lapses, 6) / 4
    out[9], out[10] = reading.cautious.lapses > 0, min(reading.cautious.lapses, 6) / 4
    out[11] = min(reading.plays, 20) / 10
    if is_led:
        out[12] = lacks_suit(beliefs, seat, table.led_suit)


@separate
def of_suits(table: Table, hand: CardSet, beliefs: Beliefs, rows: Any) -> None:
    me, rivals = table.turn, rivals_of(table)
    for suit in range(SUITS):
        out, cards = rows[suit], whole_suit(suit)
        mine, length = hand.once & cards, cardsets.size(hand, cards)
        theirs, nobody_lacks = beliefs.outside & cards, 1.0
        seat = table.next[me]
        while seat != me:
            nobody_lacks *= 1 - lacks_suit(beliefs, seat, suit)
            seat = table.next[seat]

        _clear(out)
        out[min(length, 3)] = 1
        out[4], out[5], out[6] = length / 4, count_outside(beliefs, cards) / 6, theirs == 0
        out[7], out[8] = suit == table.led_suit, suit == table.trump
        out[9] = bits.count(beliefs.unseen & cards) / 6
        out[10] = cardsets.size(table.seen_in_hand[me], cards) / 3
        out[11] = table.unfollowed[me] & cards != 0
        out[12] = 1 - nobody_lacks
        if suit == table.led_suit:
            under = up_to(table.highest_followed)
            out[13] = count_outside(beliefs, cards & under) / 4
            out[14] = cardsets.size(hand, cards & under) / 2
        if mine:
            _of_heights(beliefs, mine, out[15:])
        for place, rival in enumerate(rivals):
            if rival != NOBODY:
                at = _OF_A_SUIT_ALONE + place * _OF_A_RIVALS_SUIT
                _of_rivals_suit(table, beliefs, rival, suit, mine, out[at:])


@inlined
def _of_heights(beliefs: Beliefs, mine: int, out: Any) -> None:
    """How its three lowest cards of a suit and its highest stand among the rivals'."""
    cards, left = whole_suit(suit_of(bits.lowest(mine))), mine
    for place in range(4):
        card = bits.lowest(left) if left and place < 3 else bits.highest(mine)
        left &= left - 1
        below = count_outside(beliefs, cards & up_to(card))
        out[3 * place] = min(below, 8) / 4
        out[3 * place + 1] = min(count_outside(beliefs, cards & ~up_to(card)), 8) / 4
        out[3 * place + 2] = below == 0


@inlined
def _of_rivals_suit(
    table: Table, beliefs: Beliefs, seat: int, suit: int, mine: int, out: Any
) -> None:
    theirs = beliefs.outside & whole_suit(suit)
    out[0], out[1] = lacks_suit(beliefs, seat, suit), beliefs.lengths[seat, suit] / 3
    out[2] = cardsets.size(table.seen_in_hand[seat], whole_suit(suit)) / 3
    if theirs:
        out[3] = beliefs.holds[seat, bits.lowest(theirs)]
        out[4] = beliefs.holds[seat, bits.highest(theirs)]
    if mine:
        low, high = bits.lowest(mine), bits.highest(mine)
        out[5], out[6] = beliefs.none_below[seat, low], beliefs.none_above[seat, low]
        out[7], out[8] = beliefs.none_below[seat, high], beliefs.none_above[seat, high]


@separate
def of_moves(table: Table, hand: CardSet, beliefs: Beliefs, moves: Any, rows: Any) -> None:
    rivals = rivals_of(table)
    for index in range(len(moves)):
        move, out = moves[index], rows[index]
        _clear(out)
        out[0], out[1] = move == TAKE, move == DECLINE
        if move < TAKE:
            _of_card(table, hand, beliefs, move, out)
            for place, rival in enumerate(rivals):
                if rival != NOBODY:
                    out[_OF_A_CARD_ALONE + 2 * place] = beliefs.none_below[rival, move]
                    out[_OF_A_CARD_ALONE + 2 * place + 1] = beliefs.none_above[rival, move]


@inlined
def _of_card(table: Table, hand: CardSet, beliefs: Beliefs, card: int, out: Any) -> None:
    suit = suit_of(card)
    lower, higher = whole_suit(suit) & up_to(card) >> 1, whole_suit(suit) & ~up_to(card)
    below, above = count_outside(beliefs, lower), count_outside(beliefs, higher)
    is_led, follows = table.led_suit != NO_SUIT, table.demanded >> card & 1
    is_trumping = not follows and suit == table.trump
    is_on_top = follows and card > table.top_strength
    out[2], out[3], out[4], out[5] = min(below, 8) / 4, min(above, 8) / 4, below == 0, above == 0
    out[6] = (below + 0.5) / (below + above + 1)
    out[7], out[8] = cardsets.size(hand, lower) / 3, cardsets.size(hand, higher) / 3
    out[9], out[10] = hand.once & lower == 0, hand.once & higher == 0
    out[11], out[12], out[13] = is_on_top, not follows and not is_trumping, is_trumping
    out[14] = table.seen_in_hand[table.turn].once >> card & 1
    out[15] = hand.twice >> card & 1
    if is_led and follows and not is_on_top:
        out[16] = hand.once & higher & up_to(table.highest_followed) == 0
    if is_trumping:
        out[17] = table.trick.once & higher == 0

    # What comes of the trick, if everyone ducks who can.
    picks_up, on_top, uncut = 0.0, float(is_on_top), 1.0
    seat = table.next[table.turn]
    while seat != table.leader:
        cuts = lacks_suit(beliefs, seat, table.led_suit if is_led else suit)
        picks_up += on_top * cuts
        on_top *= 1 - float(beliefs.none_below[seat, card])
        uncut *= 1 - cuts
        seat = table.next[seat]
    out[18], out[19], out[20] = picks_up, on_top, 1 - uncut


@inlined
def rivals_of(table: Table) -> tuple[Any, Any, Any]:
    following = previous = np.int64(table.next[table.turn])
    while table.next[previous] != table.turn:
        previous = np.int64(table.next[previous])
    second = np.int64(table.next[following]) if table.players_in > 3 else NOBODY
    return following, second, previous if table.players_in > 2 else NOBODY


@inlined
def count_outside(beliefs: Beliefs, among: int) -> int:
    return bits.count(beliefs.outside & among) + bits.count(beliefs.doubled & among)


@inlined
def _clear(numbers: Any) -> None:
    for index in range(len(numbers)):
        numbers[index] = 0
