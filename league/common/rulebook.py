"""The house rules in the words that pages use."""

from typing import NamedTuple

from engine import Rules
from engine.rules import STANDARD


class Rule(NamedTuple):
    label: str
    values: dict[str, str]


class Preset(NamedTuple):
    label: str
    rules: Rules


RULES = {
    "direction": Rule(
        "Direction of play",
        {"clockwise": "Play goes clockwise", "anticlockwise": "Play goes anticlockwise"},
    ),
    "deal": Rule(
        "Sharing the cards",
        {"even": "Cards are dealt one at a time", "piles": "The pack is cut into piles"},
    ),
    "empty_lead": Rule(
        "A leader with no cards",
        {
            "draw": "An empty leader draws a discard",
            "pass": "An empty leader gets away",
            "take_card": "An empty leader draws from the next hand",
        },
    ),
    "take_hand": Rule(
        "Taking the next player’s hand",
        {
            "off": "Hands cannot be taken",
            "before_trick": "Hands can be taken before a trick",
            "any_time": "Hands can be taken at any time",
        },
    ),
    "trump": Rule(
        "Trumps",
        {
            "none": "There are no trumps",
            "unfollowed": "The first suit not followed is trump",
            "thrown": "The first suit thrown is trump",
        },
    ),
}

PRESETS = {
    "standard": Preset("The standard game", STANDARD),
    "quick": Preset("A quick game, with hand-taking", Rules(take_hand="before_trick")),
    "donkey": Preset("Kerala’s Donkey, with trumps", Rules(trump="unfollowed")),
}


def preset_of(rules: Rules) -> str | None:
    return next((name for name, preset in PRESETS.items() if preset.rules == rules), None)


def summary(rules: Rules) -> str:
    """How these rules differ from the standard game."""
    if preset := preset_of(rules):
        return f"{PRESETS[preset].label}."
    differences = (
        RULES[name].values[value]
        for name, value in rules.to_dict().items()
        if value != getattr(STANDARD, name)
    )
    return f"{'. '.join(differences)}."
