"""`counter` scores its few sensible moves by what it has counted, and makes the best."""

from engine.jit import inlined, separate
from engine.kernel import bits, cardsets
from engine.kernel.bots.counting import CERTAIN, Count, count_cards, height, lacks, outlook
from engine.kernel.bots.weights import Weights, weights_for
from engine.kernel.cardsets import ANY_CARD, SUITS, CardSet, suit_of, whole_suit
from engine.kernel.play import legal_cards
from engine.kernel.state import DECLINE, NO_CARD, NO_SUIT, TAKE, TO_ANSWER_OFFER, Table

_PER_CARD = CERTAIN // 4
_WORST = -(1 << 40)


@separate
def choose(table: Table, hand: CardSet) -> int:
    if table.phase == TO_ANSWER_OFFER:
        return TAKE if _should_take(table, hand) else DECLINE
    legal = legal_cards(table, hand)
    is_following = table.led_suit != NO_SUIT and legal & table.demanded != 0
    highest = bits.highest(legal)
    # Nobody picks up the first trick, and a card that stays under the top one risks nothing.
    if legal == 1 << highest or (
        is_following and (table.tricks == 0 or highest <= table.top_strength)
    ):
        return highest

    count, weights = count_cards(table, hand), weights_for(table)
    if is_following:
        return _follow(table, hand, count, weights)
    if table.led_suit == NO_SUIT:
        return _lead(table, hand, count, weights)
    return _throw(table, hand, count, weights)


@inlined
def _lead(table: Table, hand: CardSet, count: Count, weights: Weights) -> int:
    """The lowest or the highest card of some suit."""
    best, left = _WORST, hand.once
    while left:
        low = bits.lowest(left)
        suit = whole_suit(suit_of(low))
        left &= ~suit
        high = bits.highest(hand.once & suit)
        length, rivals = cardsets.size(hand, suit), bits.count(count.outside & suit)
        chances = outlook(table, count, low)
        suit_score = (
            weights.lead_last_of_suit * CERTAIN * (length == 1)
            + weights.lead_length * _PER_CARD * length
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
            + weights.high_leaves_height * height(count, low)
        )
        best = max(best, _scored(low, suit_score + low_score))
        best = max(best, _scored(high, suit_score + high_score) if high != low else _WORST)
    return _card_of(best)


@inlined
def _follow(table: Table, hand: CardSet, count: Count, weights: Weights) -> int:
    """Duck as high as possible, or else play low; but shed the highest card when that is safe."""
    cards = hand.once & table.demanded
    ducks = cards & cardsets.up_to(table.top_strength)
    high = bits.highest(cards)
    low = bits.highest(ducks) if ducks else bits.lowest(cards)
    picks_up, keeps_lead, _ = outlook(table, count, high)
    if not ducks:
        chances = outlook(table, count, low)
        picks_up -= chances.picks_up
        keeps_lead -= chances.keeps_lead
    exits = _exits(table, hand, count)
    score = (
        (weights.rise if ducks else weights.rise_when_forced) * CERTAIN
        + weights.rise_picks_up * picks_up
        + weights.rise_keeps_lead * keeps_lead
        + weights.rise_with_no_exit * keeps_lead * (exits == 0)
        + weights.rise_exits * keeps_lead * min(exits, 3)
        + weights.rise_height * height(count, high)
        + weights.rise_saves_height * height(count, low)
        + weights.rise_rivals * _PER_CARD * bits.count(count.outside & table.demanded)
        + weights.rise_length * _PER_CARD * bits.count(cards)
        + weights.rise_hand_size * _PER_CARD * min(table.hand_sizes[table.turn], 8)
    )
    return high if score > 0 else low


@inlined
def _exits(table: Table, hand: CardSet, count: Count) -> int:
    """How many cards could give the lead away: at most one rival can duck under them."""
    after = table.next[table.turn]
    followed = count.unseen & ~table.unfollowed[after] | table.seen_in_hand[after].once
    exits = 0
    for suit in range(SUITS):
        rivals = count.outside & whole_suit(suit)
        if table.players_in > 2:
            rivals = rivals & (rivals - 1) or rivals
        lower = whole_suit(suit) & ((rivals & -rivals) - 1)
        exits |= lower * (followed & whole_suit(suit) != 0)
    return bits.count(exits & hand.once)


@inlined
def _throw(table: Table, hand: CardSet, count: Count, weights: Weights) -> int:
    """The highest card of the suit that it most wants to be rid of."""
    after, top = table.next[table.turn], table.top_seat
    best, left = _WORST, hand.once
    while left:
        low = bits.lowest(left)
        suit = whole_suit(suit_of(low))
        left &= ~suit
        high = bits.highest(hand.once & suit)
        length, rivals = cardsets.size(hand, suit), bits.count(count.outside & suit)
        is_last = CERTAIN * (length == 1)
        score = (
            weights.throw_height * height(count, high)
            + weights.throw_leaves_height * height(count, low)
            + weights.throw_last_of_suit * is_last
            + weights.throw_last_to_previous * is_last * (table.next[top] == table.turn)
            + weights.throw_one_of_two * CERTAIN * (length == 2)
            + weights.throw_length * _PER_CARD * length
            + weights.throw_rivals * _PER_CARD * rivals
            + weights.throw_surplus * _PER_CARD * max(length - rivals, 0)
            + weights.throw_next_lacks * lacks(table, count, after, suit)
            + weights.throw_top_lacks * lacks(table, count, top, suit)
        )
        if suit_of(low) == table.trump:
            is_safe = after == table.leader or high + 64 <= table.top_strength
            score += (weights.throw_safe_trump if is_safe else weights.throw_trump) * CERTAIN
        best = max(best, _scored(high, score))
    return _card_of(best)


@inlined
def _should_take(table: Table, hand: CardSet) -> bool:
    """A leader whose every card the next player would cut may do better to be rid of them."""
    after = table.next[table.turn]
    if table.turn != table.leader or table.players_in == 2 or table.tricks == 0:
        return False
    count, weights = count_cards(table, hand), weights_for(table)
    cuts = CERTAIN
    for suit in range(SUITS):
        if hand.once & whole_suit(suit):
            cuts = min(cuts, lacks(table, count, after, whole_suit(suit)))
    score: int = (
        weights.take * CERTAIN
        + weights.take_cuts * cuts
        + weights.take_their_cards * _PER_CARD * table.hand_sizes[after]
        + weights.take_own_cards * _PER_CARD * table.hand_sizes[table.turn]
    )
    return score > 0


@inlined
def _scored(card: int, score: int) -> int:
    """A card and its score as one number, so that `max` finds the best without branching."""
    return score * 64 + card


@inlined
def _card_of(scored: int) -> int:
    return scored & 63
