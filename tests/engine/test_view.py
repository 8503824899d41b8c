"""What a view works out, and the deals that it guesses."""

import random
from collections import Counter
from dataclasses import replace

import pytest

from engine import Action, Card, Deal, IllegalError, Rules, Suit, replay
from tests.engine.helpers import RULE_SETS, rules_id


def every_point(deal, seed):
    chance = random.Random(seed)
    while not deal.is_over and len(deal.history) < 400:
        yield chance.randrange(deal.players)
        moves = deal.legal_moves
        deal.play(moves[chance.random() < 0.06] if Action.TAKE in moves else chance.choice(moves))


def a_deal(rules):
    number = RULE_SETS.index(rules)
    deal = Deal.shuffled(3 + number % 9, rules, seed=number, dealer=number % 3)
    if number % 5 == 4:
        return Deal.from_position([hand[::2] for hand in deal.hands], rules, leader=1, seed=number)
    return deal


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS, ids=rules_id)
def test_a_sample_looks_the_same_from_that_seat_and_has_a_legal_past(rules):
    deal = a_deal(rules)
    for step, onlooker in enumerate(every_point(deal, seed=1)):
        if step % 3 == 0 or step < 8:
            for view in (deal.view(deal.turn), deal.view(onlooker)):
                guess = view.sample(step)
                assert guess.view(view.seat) == view
    guess.play_out(["steady"] * deal.players)
    if sum(view.dealt_sizes) in (52, 104):
        assert replay(guess.record(["x"] * deal.players)).history == guess.history


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS, ids=rules_id)
def test_what_a_view_works_out_is_true_of_the_real_cards(rules):
    deal = a_deal(rules)
    for onlooker in every_point(deal, seed=2):
        view, hands = deal.view(onlooker), deal.hands
        for hand, known, voids in zip(hands, view.known_cards, view.voids, strict=True):
            assert Counter(known) <= Counter(hand)
            assert voids.isdisjoint(card.suit for card in hand)
        assert Counter(view.gone) <= Counter(deal.discards)
        assert sum(view.dealt_sizes) not in (52, 104) or len(view.gone) == len(deal.discards)
        assert (view.top_seat, view.top_card) == (deal.top, dict(view.trick).get(deal.top))
        if onlooker not in view.away:
            assert view.next_seat == deal._table["next"][onlooker]


@pytest.mark.parametrize("trump", ["none", "unfollowed", "thrown"])
def test_the_top_card_is_right_in_a_last_trick_that_stays_on_the_table(trump):
    rules, unfollowed = Rules(trump=trump), 0
    for seed in range(300):
        hands = Deal.shuffled(3, seed=seed).hands
        deal = Deal.from_position([hand[seed % 5 :: 9] for hand in hands], rules, leader=0, seed=1)
        deal.play_out(["random"] * 3)
        view = deal.view(0)
        assert view.top_seat == deal.top
        unfollowed += len({card.suit for _, card in view.trick}) > 1
    assert unfollowed


def after_a_thulla():
    """Seat 1 has no spades, and seat 0 has picked up its two of hearts."""
    hands = [[*map(Card.parse, h.split())] for h in ("5S 3C", "2H 4H 5D", "6S 7C 8H", "9S 9C")]
    deal = Deal.from_position(hands, leader=0)
    for card in ("5S", "2H"):
        deal.play(Card.parse(card))
    return deal


def test_a_void_and_a_pick_up_are_remembered():
    view = after_a_thulla().view(2)
    assert view.voids[:2] == (set(), {Suit.SPADES})
    assert view.voids[2] == {Suit.DIAMONDS}
    assert view.known_cards[:2] == ((Card.parse("2H"), Card.parse("5S")), ())


@pytest.mark.slow
def test_guesses_differ_by_seed_only_and_are_spread_evenly():
    deal = Deal.shuffled(4, seed=3)
    while not any(deal.view(0).voids[1:]) or deal.turn != 0:
        deal.play(deal.suggest("steady"))
    view = deal.view(0)
    assert view.sample(1).hands == view.sample(1).hands != view.sample(2).hands

    def fits(hands):
        return all(v.isdisjoint(c.suit for c in h) for v, h in zip(view.voids, hands, strict=True))

    known = [card for cards in view.known_cards for card in cards]
    hidden = [card for hand in deal.hands for card in hand if card not in known]
    sizes = [len(h) - len(k) for h, k in zip(deal.hands, view.known_cards, strict=True)]
    chance, exact = random.Random(1), []
    while len(exact) < 600:
        cards = iter(chance.sample(hidden, len(hidden)))
        if fits(hands := [[next(cards) for _ in range(size)] for size in sizes]):
            exact.append(hands)
    guessed = [view.sample(seed).hands for seed in range(600)]
    for seat in (1, 2, 3):
        for card in hidden:
            shares = [sum(card in hands[seat] for hands in each) / 600 for each in (exact, guessed)]
            assert shares[0] == pytest.approx(shares[1], abs=0.11)


def test_a_sample_knows_nothing_of_the_real_hands():
    hands = list(Deal.shuffled(4, seed=1).hands)
    hands.sort(key=lambda hand: Card.parse("AS") not in hand)
    tables = (hands, [hands[0], *hands[:0:-1]])
    one, other = (Deal.from_hands(each, dealer=3, opener=0).view(0).sample(5) for each in tables)
    assert one.hands == other.hands


def test_with_no_seed_it_follows_random():
    view, guesses = Deal.shuffled(4, Rules(), seed=1).view(0), []
    for _ in range(2):
        random.seed(1)
        guesses.append([view.sample().hands, view.sample().hands])
    assert guesses[0] == guesses[1] != guesses[0][::-1]


@pytest.mark.parametrize("change", [{"dealt_sizes": ()}, {"hand": (Card.parse("2H"),) * 3}])
def test_a_view_that_no_deal_gave_is_refused(change):
    with pytest.raises(IllegalError, match="No deal fits"):
        replace(after_a_thulla().view(2), **change).sample(1)
