from itertools import product
from pathlib import Path

from engine import Card, Deal, Rules
from engine.rules import CHOICES

SAMPLES = Path(__file__).parent / "samples" / "deals.jsonl"
EVERY_RULE_SET = [
    Rules.from_dict(dict(zip(CHOICES, values, strict=True)))
    for values in product(*CHOICES.values())
]


def rules_id(rules):
    return "-".join(rules.to_dict().values())


def cards(text):
    return [Card.parse(name) for name in text.split()]


def names(some_cards):
    return [str(card) for card in some_cards]


def position(*hands, leader=0, **rules):
    return Deal.from_position(
        [cards(hand) for hand in hands], Rules(**rules), leader=leader, seed=1
    )


def play(deal, text):
    for card in cards(text):
        deal.play(card)
