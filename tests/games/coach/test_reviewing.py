import re
from collections import Counter
from dataclasses import replace
from itertools import count, permutations

import pytest
from django.utils import translation

from engine import Action, Card, Deal, IllegalError, Rules, Suit
from engine.replaying import before_each_move
from games.coach.choices import Choice, Grade, Options, options_in, shown_chance
from games.coach.deal_review import Review, review
from games.coach.facts import Facts
from games.coach.reasons import reason
from games.narration import Words
from tests.engine.helpers import cards, play, position
from tests.games.coach.helpers import TABLES, positions, record_of

NAMES = Words(["You", "Meera", "Anu", "Dev", *"EFGHI"])


def twin_of(record, moves):
    """With two hidden cards exchanged, the same first moves, and another ending."""
    for one, other in zip(record.hands[1], record.hands[2], strict=True):
        swap = {one: other, other: one}
        hands = [[swap.get(card, card) for card in hand] for hand in record.hands]
        try:
            deal = Deal.from_hands(hands, dealer=record.dealer, opener=record.opener, seed=9)
            for move in record.moves[:moves]:
                deal.play(move.card)
        except IllegalError:
            continue
        deal.play_out(["steady"] * 4)
        return deal.record(record.seats)
    raise AssertionError


def test_a_choice_is_judged_the_same_whatever_was_hidden_or_came_later():
    record = record_of()
    twin = twin_of(record, 24)
    assert (twin.hands != record.hands, twin.moves != record.moves) == (True, True)
    first, second = (
        [x for x in review(each, 0).choices if x.number <= 24] for each in (record, twin)
    )
    assert first == second
    assert len(first) > 3


@pytest.mark.parametrize(("players", "rules"), TABLES)
def test_every_real_choice_is_judged_with_a_chance_for_each_legal_move(players, rules):
    record = record_of(players, rules)
    expected = {
        number: {*deal.legal_moves}
        for number, deal in enumerate(before_each_move(record), 1)
        if deal.turn == 0 and len(deal.legal_moves) > 1
    }
    choices = review(record, 0).choices
    assert {each.number: {*each.options.loses} for each in choices} == expected
    assert all(0 <= each.before <= each.after <= 1 for each in choices)


def test_leading_into_a_sure_thulla_is_a_blunder_and_the_reason_names_who_is_out():
    deal = position("KC QC 2H", "9D 5H AH", "3C 4C 7H 8H", leader=0)
    play(deal, "QC 9D")
    options = options_in(deal)
    king, two = Card.parse("KC"), Card.parse("2H")
    assert options.view.trick == ()
    assert "Meera has no clubs" in reason(options, two, king, NAMES)


def test_a_lead_that_the_next_player_will_cut_is_not_said_to_lose_the_lead():
    deal = position("QD 7D 7C 8C 9C", "5S 2C 6S", "3C AD KC 4S", leader=0)
    play(deal, "QD 5S")
    seven_of_diamonds, seven_of_clubs = Card.parse("7D"), Card.parse("7C")
    options = options_in(deal)
    assert "highest card" not in reason(options, seven_of_diamonds, seven_of_clubs, NAMES)


def test_with_two_packs_a_cards_twin_is_neither_under_it_nor_over_it():
    known = Facts(position("2S 7S", "2S 9S", "3S", *[""] * 6).view(0))
    two = Card.parse("2S")
    assert (known.under(two), known.is_beaten_by_all(two)) == (0, False)


def test_taking_the_last_other_hand_is_a_blunder():
    options = options_in(position("2H", "AH KH", "", take_hand="before_trick"))
    assert (options.best, options.verdict(Action.TAKE)) == (Action.DECLINE, Grade.BLUNDER)
    assert options.loses[Action.TAKE] == 1
    assert "leaves you last" in reason(options, Action.DECLINE, Action.TAKE, NAMES)


def test_a_forced_win_is_called_one_but_no_chance_in_an_ending_is_certain():
    uncertain = Counter()
    for deal in positions(4, Rules(), 6):
        if len(deal.away) < 2 or len(deal.legal_moves) < 2:
            continue
        options = options_in(deal)
        for move, exact in options.with_perfect_play.items():
            uncertain[exact] += 0.02 < options.loses[move] < 0.98
            if exact == 0:
                assert options.verdict(move) == Grade.FINE
            elif exact == 1 and options.with_perfect_play[options.best] == 0:
                uncertain["wins given up"] += 1
                assert options.verdict(move) == Grade.BLUNDER
                assert options.loses[move] - options.loses[options.best] > 0.099
    assert min(uncertain[0], uncertain[1], uncertain["wins given up"]) > 0


def test_only_a_forced_win_is_promised():
    two, three = Card.parse("2H"), Card.parse("2D")
    view, loses = position("2H 2D", "3H 3D", "").view(0), {two: 0.2, three: 0.6}
    forced, likely = (Options(view, loses, {}, two, {two: x, three: 1}) for x in (0, 0.1))
    assert "whatever Meera plays" in reason(forced, two, three, NAMES)
    assert "a better chance" in reason(likely, two, three, NAMES)


def test_no_chance_is_shown_as_a_certainty():
    chances = 0, 0.004, 0.01, 0.5, 0.99, 0.996, 1
    assert " ".join(map(shown_chance, chances)) == "<1% <1% 1% 50% 99% >99% >99%"


@pytest.mark.slow
def test_a_difference_within_the_noise_is_never_a_slip():
    verdicts = Counter()
    for deal in positions(4, Rules(), 2):
        if len(deal.legal_moves) > 1:
            rough = options_in(deal, effort=0)
            for move, chance in rough.loses.items():
                if chance - rough.loses[rough.best] > 0.03:
                    verdicts[rough.verdict(move)] += 1
                    assert rough.sure_cost[move] <= chance - rough.loses[rough.best]
    assert min(verdicts[Grade.FINE], verdicts[Grade.SLIP]) > 50


def made_up(*costs, has_lost, start=0.25, mistakes=None):
    good, view = Card.parse("2H"), position("2H KH", "3H", "4H").view(0)

    def choice(number, cost, bad):
        options = Options(view, {good: start, bad: start + cost}, {good: 0, bad: cost}, good)
        return Choice(number, options, bad)

    choices = map(choice, count(1), costs, cards(mistakes or "KH QH JH TH 9H"))
    return Review(replace(record_of(), loser=0 if has_lost else 1), 0, tuple(choices))


def test_bad_cards_are_no_mistake_and_the_coach_says_so():
    assert made_up(0, 0.01, has_lost=True, start=0.5).summary == (
        "You were dealt a hard hand. You made no mistake. "
        "Losing through bad cards is not your fault."
    )
    assert "mostly bad luck" in made_up(0.04, has_lost=True).summary
    assert "bad luck" not in made_up(0.04, 0.04, 0.04, has_lost=True).summary


def test_the_moments_are_the_three_costliest_in_their_order():
    moments = made_up(0.04, 0.3, 0.01, 0.05, 0.2, has_lost=True).key_choices
    assert [(each.number, each.verdict) for each in moments] == [
        (2, "blunder"),
        (4, "slip"),
        (5, "blunder"),
    ]
    repeated = made_up(0.2, 0.3, 0.05, has_lost=True, mistakes="KH KH QH").key_choices
    assert [each.number for each in repeated] == [2, 3]


@pytest.mark.parametrize(("players", "rules"), TABLES)
def test_all_that_the_coach_takes_for_certain_is_so(players, rules):
    claims = 0
    for deal in positions(players, rules, 4):
        known, hands = Facts(deal.view(deal.turn)), deal.hands
        assert Counter(known.gone) == Counter(deal.discards)
        assert deal.top is None or known.top_seat == deal.top
        for seat in known.rivals:
            assert Counter(known.seen_with(seat)) <= Counter(hands[seat])
            for suit in Suit:
                held = known.all_held(seat, suit)
                assert held in (None, [card for card in hands[seat] if card.suit == suit])
                claims += held is not None
    assert claims > 200


@pytest.mark.slow
@pytest.mark.parametrize(("players", "rules"), TABLES)
def test_any_two_cards_get_a_reason_and_its_facts_hold(players, rules):
    for deal in positions(players, rules, 1):
        view, hands = deal.view(deal.turn), deal.hands
        options = Options(view, dict.fromkeys(deal.legal_moves, 0.5), {}, deal.legal_moves[0])
        falsehoods = [
            f"{NAMES.names[seat]} has no {card.suit.name.lower()}"
            for seat, hand in enumerate(hands)
            for card in hand
        ]
        for better, worse in permutations(deal.legal_moves[:: players // 2], 2):
            sentence = reason(options, better, worse, NAMES)
            assert sentence[0].isupper()
            assert sentence.endswith(".")
            assert not any(each in sentence for each in falsehoods)


@pytest.mark.slow
@pytest.mark.parametrize("language", ["pa", "ur", "hi"])
@pytest.mark.parametrize(("players", "rules"), TABLES)
def test_no_english_is_left_in_a_reason_in_another_language(players, rules, language):
    words = Words([str(seat) for seat in range(players)], thulla="*")
    for deal in positions(players, rules, 1):
        moves = deal.legal_moves
        options = Options(deal.view(deal.turn), dict.fromkeys(moves, 0.5), {}, moves[0])
        with translation.override(language):
            for better, worse in permutations(moves[::players], 2):
                assert not re.search("[a-z]", reason(options, better, worse, words))
