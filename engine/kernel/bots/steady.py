"""`steady` ducks under the top card, and sheds its shortest suit."""

from engine.jit import inlined
from engine.kernel import bits, cardsets
from engine.kernel.cardsets import SUITS, CardSet, whole_suit
from engine.kernel.play import legal_cards
from engine.kernel.state import MAX_CARDS, NO_SUIT, Table


@inlined
def choose_card(table: Table, hand: CardSet) -> int:
    legal = legal_cards(table, hand)
    if table.led_suit == NO_SUIT:
        safe = legal & ~known_lacks(table, table.next[table.turn])
        return bits.lowest(_shortest_suit(hand, safe or legal))
    if legal & table.demanded:
        lower = legal & ((1 << table.highest_followed) - 1)
        return bits.highest(lower or legal)
    return bits.highest(_shortest_suit(hand, legal))


@inlined
def known_lacks(table: Table, seat: int) -> int:
    lacks: int = table.unfollowed[seat]
    for suit in range(SUITS):
        if table.seen_in_hand[seat].once & whole_suit(suit):
            lacks &= ~whole_suit(suit)
    return lacks


@inlined
def _shortest_suit(hand: CardSet, among: int) -> int:
    shortest, fewest = 0, MAX_CARDS
    for suit in range(SUITS):
        cards = among & whole_suit(suit)
        length = cardsets.size(hand, cards)
        if 0 < length < fewest:
            shortest, fewest = cards, length
    return shortest
