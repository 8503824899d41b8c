"""The rules of play. These functions trust that the move they are given is legal."""

from engine.jit import inlined
from engine.kernel import cardsets
from engine.kernel.cardsets import ACE_OF_SPADES, ANY_CARD, CardSet, suit_of, whole_suit
from engine.kernel.state import (
    ANY_TIME,
    DECLINE,
    DISCARDED,
    DRAW_DISCARD,
    DREW,
    GOT_AWAY,
    NEVER,
    NO_CARD,
    NO_SUIT,
    NO_TRUMP,
    NOBODY,
    OVER,
    PASS_LEAD,
    PICKED_UP,
    PLAYED,
    TAKE,
    THROWN,
    TO_ANSWER_OFFER,
    TO_DRAW,
    TO_PLAY,
    TOOK,
    State,
    Table,
    log,
)
from engine.rules import TRICKS_TO_STALL

_TRUMPED = 64


@inlined
def legal_cards(table: Table, hand: CardSet) -> int:
    held: int = hand.once
    return held & table.demanded or held


@inlined
def drawable_cards(state: State) -> CardSet:
    table = state.table
    if table.rules.empty_lead == DRAW_DISCARD:
        return table.older_discards
    return state.hands[table.next[table.leader]]


@inlined
def is_shoot_out(table: Table) -> bool:
    """Whether a thulla in this trick would end the deal."""
    return bool(table.led_by_draw != 0 and table.players_in == 2)


@inlined
def open_trick(table: Table, leader: int) -> None:
    table.leader = table.turn = leader
    table.demanded = ANY_CARD if table.tricks else 1 << ACE_OF_SPADES
    table.led_suit = NO_SUIT
    table.highest_followed = table.top_strength = NO_CARD
    table.led_by_draw = table.emptied = 0
    cardsets.clear(table.trick)
    if table.hand_sizes[leader] == 0:
        table.phase = TO_DRAW
    else:
        table.phase = TO_PLAY if table.rules.take_hand == NEVER else TO_ANSWER_OFFER


@inlined
def make_move(state: State, move: int) -> None:
    if move == TAKE:
        take(state)
    elif move == DECLINE:
        decline(state.table)
    elif state.table.phase == TO_DRAW:
        draw(state, move)
    else:
        play(state, move)


@inlined
def play(state: State, card: int) -> None:
    table = state.table
    seat, suit = table.turn, suit_of(card)
    # A player who can follow must. Testing the hand, not the card, settles the branch sooner.
    follows = state.hands[seat].once & table.demanded != 0
    log(state, PLAYED, seat, card, NOBODY)
    _remove_from_hand(state, seat, card)
    cardsets.add(table.trick, card)
    table.cards_played += 1
    table.emptied |= (table.hand_sizes[seat] == 0) << seat

    if seat == table.leader:
        table.led_suit = suit
        table.demanded = whole_suit(suit)

    is_thulla = False
    if follows:
        table.highest_followed = max(table.highest_followed, card)
        _update_top_card(table, seat, card)
    else:
        table.unfollowed[seat] |= table.demanded
        if table.tricks and suit == table.trump:
            _update_top_card(table, seat, card + _TRUMPED)
        else:
            is_thulla = table.tricks > 0
        if table.rules.trump != NO_TRUMP and table.trump == NO_SUIT:
            table.trump = suit if table.rules.trump == THROWN else table.led_suit

    if is_thulla or table.next[seat] == table.leader:
        _finish_trick(state, is_thulla)
    else:
        table.turn = table.next[seat]
        _offer_in_trick(table)


@inlined
def draw(state: State, card: int) -> None:
    table = state.table
    leader = table.leader
    cardsets.add(state.hands[leader], card)
    cardsets.add(table.seen_in_hand[leader], card)
    table.hand_sizes[leader] = 1
    table.phase = TO_PLAY
    if table.rules.empty_lead == DRAW_DISCARD:
        log(state, DREW, leader, card, NOBODY)
        cardsets.remove(table.older_discards, card)
        table.led_by_draw = 1
    else:
        source = table.next[leader]
        log(state, DREW, leader, card, source)
        _remove_from_hand(state, source, card)
        if table.hand_sizes[source] == 0:
            _get_away(state, source)


@inlined
def take(state: State) -> None:
    table = state.table
    taker = table.turn
    source = table.next[taker]
    log(state, TOOK, taker, NO_CARD, source)
    cardsets.add_all(state.hands[taker], state.hands[source])
    cardsets.add_all(table.seen_in_hand[taker], table.seen_in_hand[source])
    cardsets.clear(state.hands[source])
    cardsets.clear(table.seen_in_hand[source])
    table.hand_sizes[taker] += table.hand_sizes[source]
    table.hand_sizes[source] = table.unfollowed[taker] = 0
    _get_away(state, source)
    if table.phase == OVER:
        return
    if table.led_suit == NO_SUIT:
        open_trick(table, taker if source == table.leader else table.leader)
    else:
        _offer_in_trick(table)


@inlined
def decline(table: Table) -> None:
    """Before a trick the offer goes once round the table. In a trick it is for one player."""
    if table.led_suit == NO_SUIT:
        table.turn = table.next[table.turn]
    if table.led_suit != NO_SUIT or table.turn == table.leader:
        table.phase = TO_PLAY


@inlined
def _offer_in_trick(table: Table) -> None:
    may_take = table.rules.take_hand == ANY_TIME and table.next[table.turn] != table.leader
    table.phase = TO_ANSWER_OFFER if may_take else TO_PLAY


@inlined
def _remove_from_hand(state: State, seat: int, card: int) -> None:
    cardsets.remove(state.hands[seat], card)
    cardsets.remove(state.table.seen_in_hand[seat], card)
    state.table.hand_sizes[seat] -= 1


@inlined
def _update_top_card(table: Table, seat: int, strength: int) -> None:
    """Of two equal cards, the first stays on top."""
    table.top_seat = seat if strength > table.top_strength else table.top_seat
    table.top_strength = max(table.top_strength, strength)


@inlined
def _finish_trick(state: State, is_thulla: bool) -> None:
    table = state.table
    top = table.top_seat
    table.tricks += 1
    table.thullas += is_thulla
    if is_thulla and is_shoot_out(table):
        _get_away(state, table.turn)
        return

    if is_thulla:
        _pick_up(state, top)
    else:
        _discard(state, top)
    if table.emptied:
        _release_empty_hands(state, top)
        if table.phase == OVER:
            return
        if table.hand_sizes[top] == 0 and table.rules.empty_lead == PASS_LEAD:
            _get_away(state, top)
            top = table.next[top]
            if table.phase == OVER:
                return
    open_trick(table, top)
    if table.pick_ups == TRICKS_TO_STALL:
        _stall(state)


@inlined
def _pick_up(state: State, seat: int) -> None:
    table = state.table
    log(state, PICKED_UP, seat, NO_CARD, NOBODY)
    cardsets.add_all(state.hands[seat], table.trick)
    cardsets.add_all(table.seen_in_hand[seat], table.trick)
    table.hand_sizes[seat] += cardsets.size(table.trick, ANY_CARD)
    table.pick_ups += 1


@inlined
def _discard(state: State, top: int) -> None:
    table = state.table
    log(state, DISCARDED, top, NO_CARD, NOBODY)
    cardsets.add_all(table.older_discards, table.latest_discards)
    cardsets.clear(table.latest_discards)
    cardsets.add_all(table.latest_discards, table.trick)
    table.pick_ups = 0


@inlined
def _release_empty_hands(state: State, top: int) -> None:
    """All who played their last card get away, in the order of play, except the `top` seat."""
    table = state.table
    seat = table.leader
    for _ in range(table.players_in):
        if seat != top and table.emptied >> seat & 1:
            _get_away(state, seat)
        seat = table.next[seat]


@inlined
def _stall(state: State) -> None:
    """The fewest cards get away first; of equals, the first in the order of play."""
    table = state.table
    table.stalled = 1
    first = table.leader
    while table.phase != OVER:
        fewest = seat = first
        for _ in range(table.players_in):
            if table.hand_sizes[seat] < table.hand_sizes[fewest]:
                fewest = seat
            seat = table.next[seat]
        if fewest == first:
            first = table.next[first]
        _get_away(state, fewest)


@inlined
def _get_away(state: State, seat: int) -> None:
    log(state, GOT_AWAY, seat, NO_CARD, NOBODY)
    leave_table(state.table, seat)


@inlined
def leave_table(table: Table, seat: int) -> None:
    successor = previous = table.next[seat]
    while table.next[previous] != seat:
        previous = table.next[previous]
    table.next[previous] = successor
    table.players_in -= 1
    table.away |= 1 << seat
    if table.players_in == 1:
        table.loser = successor
        table.phase = OVER
