"""Seeded play under every combination of house rules, checked after every move."""

import dataclasses
import random
from collections import Counter
from contextlib import suppress

import pytest

from engine import Action, Card, Deal, Record, Rules, replay
from tests.engine.helpers import EVERY_RULE_SET, IS_EXHAUSTIVE, RULE_SETS, names, rules_id
from tests.engine.oracle import RANKS, Oracle


def table_sizes(rules):
    """Small, middling and two-pack tables. Each combination of rules of play meets all three."""
    index = EVERY_RULE_SET.index(rules)
    sizes = [3 + index % 2, 5 + index % 4, 9 + index % 8]
    return sizes if IS_EXHAUSTIVE else [sizes[(index + index // 27) % 3]]


def check_view(view, oracle, options):
    """Every field is accounted for, from what the oracle says that this seat has seen."""
    fields = {field.name: getattr(view, field.name) for field in dataclasses.fields(view)}
    assert sorted(names(fields.pop("hand"))) == sorted(oracle.hands[view.seat])
    assert sorted(names(fields.pop("legal_moves"))) == sorted(set(options))
    assert [(seat, str(card)) for seat, card in fields.pop("trick")] == oracle.trick
    history = fields.pop("history")
    assert len(history) == len(oracle.seen)
    recent = [(kind, seat, names(cards), source) for kind, seat, cards, source in history[-18:]]
    assert recent == oracle.seen[-18:]
    assert fields.pop("rules").to_dict() == oracle.rules
    del fields["seat"], fields["dealer"]
    assert fields == {
        "leader": oracle.leader,
        "hand_sizes": tuple(map(len, oracle.hands)),
        "dealt_sizes": oracle.dealt_sizes,
        "trump": oracle.trump,
        "away": tuple(oracle.away),
    }


def check_cards_are_conserved(deal, oracle):
    assert [sorted(names(hand)) for hand in deal.hands] == [sorted(h) for h in oracle.hands]
    on_table = [card for _, card in deal.view(0).trick]
    everything = [*deal.discards, *on_table, *(card for hand in deal.hands for card in hand)]
    packs = 1 if deal.players <= 8 else 2
    assert Counter(names(everything)) == {r + s: packs for r in RANKS for s in "SHDC"}


def play_side_by_side(rules, players, seed):
    chance = random.Random(seed)
    deal = Deal.shuffled(players, rules, dealer=seed % players, seed=seed)
    oracle = Oracle([names(hand) for hand in deal.hands], rules.to_dict(), deal.turn)
    game, choice = oracle.run(), None
    with suppress(StopIteration):
        while True:
            seat, kind, options = game.send(choice)
            assert deal.turn == seat
            check_view(deal.view(seat), oracle, ["draw"] if kind == "draw" else options)
            if chance.random() < 0.1:
                check_view(deal.view((seat + 1) % players), oracle, [])
                check_cards_are_conserved(deal, oracle)
            if kind == "offer":
                assert deal.suggest("steady") == deal.suggest("random") == Action.DECLINE
                choice = "take" if chance.random() < 0.015 else "decline"
                deal.play(Action(choice))
            elif kind == "draw":
                deal.play(Action.DRAW)
                choice = next(str(e.cards[0]) for e in deal.history[::-1] if e.kind == "draw")
                assert choice in options
            else:
                assert str(deal.suggest("steady")) == oracle.steady_card(seat, options)
                assert str(deal.suggest("random")) in options
                choice = chance.choice(options)
                deal.play(Card.parse(choice))
    check_cards_are_conserved(deal, oracle)
    return deal, oracle


@pytest.mark.parametrize("rules", EVERY_RULE_SET, ids=rules_id)
def test_the_engine_agrees_with_the_oracle(rules):
    for players in table_sizes(rules):
        deal, oracle = play_side_by_side(
            rules, players, 100 * EVERY_RULE_SET.index(rules) + players
        )

        assert (deal.loser, list(deal.away)) == (oracle.loser, oracle.away)
        assert deal.stalled == oracle.stalled
        assert sorted([*deal.away, deal.loser]) == list(range(players))
        record = Record.from_json(deal.record(["a name"] * players).to_json())
        assert replay(record).history == deal.history


@pytest.mark.parametrize(
    ("rules", "rarity"),
    [
        (Rules(), "shoot-out"),
        (Rules(trump="thrown", take_hand="any_time"), "shoot-out"),
        (Rules(empty_lead="pass"), "pass"),
        (Rules(empty_lead="take_card"), "last card drawn"),
        (Rules(take_hand="any_time"), "take in a trick"),
        (Rules(take_hand="before_trick"), "take before a trick"),
        (Rules(trump="unfollowed"), "trumped"),
    ],
)
def test_they_agree_on_rare_turns_of_play(rules, rarity):
    for seed in range(200):
        deal, oracle = play_side_by_side(rules, 5, seed)
        assert (deal.loser, list(deal.away)) == (oracle.loser, oracle.away)
        if rarity in oracle.happened:
            return
    pytest.fail(f"No deal had a {rarity}, so nothing was checked.")


@pytest.mark.parametrize("rules", RULE_SETS, ids=rules_id)
def test_a_view_is_the_same_however_the_unseen_cards_lie(rules):
    deal = Deal.shuffled(5, rules, seed=EVERY_RULE_SET.index(rules))
    opener, hands = deal.turn, [list(hand) for hand in deal.hands]
    moves = []
    while len(deal.history) < 8:
        moves.append(deal.suggest("steady"))
        deal.play(moves[-1])

    # Two others exchange unplayed cards of one suit, which leaves every move so far legal.
    first, second, mine, theirs = next(
        (first, second, mine, theirs)
        for first, second in [(1, 2), (3, 4), (1, 4)]
        for mine in hands[first]
        for theirs in hands[second]
        if mine.suit == theirs.suit and mine not in moves and theirs not in moves
    )
    hands[first][hands[first].index(mine)] = theirs
    hands[second][hands[second].index(theirs)] = mine
    twin = Deal.from_hands(hands, rules, dealer=0, opener=opener)
    for move in moves:
        twin.play(move)

    assert twin.view(0) == deal.view(0)
    assert twin.view(first) != deal.view(first)
