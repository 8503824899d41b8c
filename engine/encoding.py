"""Translation between the public types and the kernel's numbers."""

import hashlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from engine.cards import PACK, Card, Suit
from engine.kernel.cardsets import CARD_SET
from engine.kernel.state import STATE, State
from engine.rules import CHOICES, Rules, check_table_size

SUITS = tuple(Suit)
CODES = {card: SUITS.index(card.suit) << 4 | card.rank - 2 for card in PACK}
CARDS = {code: card for card, code in CODES.items()}


def new_state(players: int, rules: Rules, seed: int) -> State:
    check_table_size(players)
    # A record, rather than a plain structure, lets the kernel run uncompiled in a debugger.
    state = np.zeros(1, STATE).view(np.recarray)[0]
    table = state["table"]
    table["players"] = players
    for name, values in CHOICES.items():
        table["rules"][name] = values.index(getattr(rules, name))
    key = hashlib.blake2b(str(seed).encode(), digest_size=16).digest()
    state["key"] = np.frombuffer(key, "<u8")
    return state


def encode_card_sets(card_sets: Sequence[Iterable[Card]]) -> Any:
    masks = []
    for cards in card_sets:
        once = twice = 0
        for card in cards:
            twice |= once & 1 << CODES[card]
            once |= 1 << CODES[card]
        masks.append((once, twice))
    return np.array(masks, CARD_SET).view(np.recarray)


def decode_cards(once: int, twice: int = 0) -> tuple[Card, ...]:
    """The cards of a set, suit by suit from low to high."""
    cards = []
    while once:
        bit = once & -once
        once ^= bit
        cards += [CARDS[bit.bit_length() - 1]] * (2 if twice & bit else 1)
    return tuple(cards)
