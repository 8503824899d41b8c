"""`counter` scores its few sensible moves by what it has counted, and makes the best."""

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets
from engine.kernel.bots.card_counting import CERTAIN, count_cards, height, lacks, outlook
from engine.kernel.bots.weights import weights_for
from engine.kernel.cardsets import SUITS, CardSet, suit_of, whole_suit
from engine.kernel.play import legal_cards
from engine.kernel.state import DECLINE, NO_SUIT, TAKE, THROWN, TO_ANSWER_OFFER, Table

_PER_CARD = CERTAIN // 4
_SMALL_HAND = 6
_BIG_HAND = 8
_WORST = -(1 << 40)


@inlined
def choose(table: Table, hand: CardSet) -> int:
    if table.phase == TO_ANSWER_OFFER:
        return TAKE if _should_take(table, hand) else DECLINE
    legal = legal_cards(table, hand)
    highest = bits.highest(legal)
    if table.led_suit == NO_SUIT:
        return highest if legal == 1 << highest else _lead(table, hand)
    if not legal & table.demanded:
        return _throw(table, hand)
    # Nobody picks up the first trick, and a card that stays under the top one risks nothing.
    if (legal == 1 << highest) | (table.tricks == 0) | (highest <= table.top_strength):
        return highest
    return _follow(table, hand)


@separate
def _lead(table: Table, hand: CardSet) -> int:
    """The lowest or the highest card of some suit."""
    count, weights = count_cards(table, hand), weights_for(table)
    best, left = _WORST, hand.once
    while left:
        low = bits.lowest(left)
        suit = whole_suit(suit_of(low))
        left &= ~suit
        high = bits.highest(hand.once & suit)
        length, rivals = cardsets.size(hand, suit), bits.count(count.outside & suit)
        chances = outlook(table, count, low)
        suit_score = (
            weights.lead_length * _PER_CARD * length
            + weights.lead_rivals * _PER_CARD * rivals
            + weights.lead_surplus * _PER_CARD * max(length - rivals, 0)
            + weights.lead_trump * CERTAIN * (suit_of(low) == table.trump)
        )
        low_score = (
            weights.low_picks_up * chances.picks_up
            + weights.low_keeps_lead * chances.keeps_lead
            + weights.low_is_cut * chances.is_cut
            + weights.low_height * height(count, low)
            + weights.low_leaves_height * height(count, high)
        )
        high_score = (
            weights.high * CERTAIN
            + weights.high_is_cut * chances.is_cut
            + weights.high_height * height(count, high)
        )
        best = max(best, _scored(low, suit_score + low_score))
        best = max(best, _scored(high, suit_score + high_score) if high != low else _WORST)
    return _card_of(best)


@separate
def _follow(table: Table, hand: CardSet) -> int:
    """Duck as high as possible, or else play low; but shed the highest card when that is safe."""
    count, weights = count_cards(table, hand), weights_for(table)
    cards = hand.once & table.demanded
    ducks = cards & cardsets.up_to(table.top_strength)
    high = bits.highest(cards)
    low = bits.highest(ducks or cards & -cards)
    chances = outlook(table, count, high)
    score = (
        weights.rise * CERTAIN
        + weights.rise_cannot_duck * CERTAIN * (ducks == 0)
        + weights.rise_picks_up * chances.picks_up
        + weights.rise_keeps_lead * chances.keeps_lead
        + weights.rise_leaves_height * height(count, low)
        + weights.rise_rivals * _PER_CARD * bits.count(count.outside & table.demanded)
        + weights.rise_length * _PER_CARD * bits.count(cards)
        + weights.rise_hand_size * _PER_CARD * min(table.hand_sizes[table.turn], _BIG_HAND)
    )
    return high if score > 0 else low


@separate
def _throw(table: Table, hand: CardSet) -> int:
    """The highest card of the suit that it most wants to be rid of."""
    count, weights = count_cards(table, hand), weights_for(table)
    makes_trump = table.rules.trump == THROWN and table.trump == NO_SUIT
    best, left = _WORST, hand.once
    while left:
        low = bits.lowest(left)
        suit = whole_suit(suit_of(low))
        left &= ~suit
        high = bits.highest(hand.once & suit)
        length = cardsets.size(hand, suit)
        score = (
            weights.throw_height * height(count, high)
            + weights.throw_length * _PER_CARD * length
            + weights.throw_previous_lacks * lacks(table, count, count.previous, suit)
            + weights.throw_makes_trump * _PER_CARD * length * makes_trump
            + weights.throw_trump * CERTAIN * (suit_of(low) == table.trump)
        )
        best = max(best, _scored(high, score))
    return _card_of(best)


@separate
def _should_take(table: Table, hand: CardSet) -> bool:
    """A leader with a few cards, all of which the next player would cut, needs that player gone.

    No other take was found to pay, and with two players in, a take loses on the spot.
    """
    if table.turn != table.leader or table.led_suit != NO_SUIT or table.players_in == 2:
        return False
    if table.hand_sizes[table.turn] > _SMALL_HAND:
        return False
    count, after = count_cards(table, hand), table.next[table.turn]
    for suit in range(SUITS):
        if hand.once & whole_suit(suit) and lacks(table, count, after, whole_suit(suit)) < CERTAIN:
            return False
    return True


@inlined
def _scored(card: int, score: int) -> int:
    """A card and its score as one number, so that `max` finds the best without branching."""
    return score * 64 + card


@inlined
def _card_of(scored: int) -> int:
    return scored & 63
