import os
from itertools import product
from pathlib import Path

from engine import Card, Deal, Rules
from engine.rules import CHOICES

SAMPLES = Path(__file__).parent / "samples" / "deals.jsonl"
EVERY_RULE_SET = [
    Rules.from_dict(dict(zip(CHOICES, values, strict=True)))
    for values in product(*CHOICES.values())
]
IS_EXHAUSTIVE = bool(os.environ.get("TEST_EVERY_RULE_SET"))
# All 27 combinations of the three rules of play, with the direction and the deal taking turns.
RULE_SETS = (
    EVERY_RULE_SET if IS_EXHAUSTIVE else [EVERY_RULE_SET[n + 27 * (n % 4)] for n in range(27)]
)


def players_for(rules):
    """Over all of `RULE_SETS`, every size of table."""
    return 3 + RULE_SETS.index(rules) % 14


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
