"""Translation between the public types and the kernel's numbers."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any
from zlib import crc32

import numba
import numpy as np

from engine.cards import PACK, Card, Suit
from engine.errors import UnreadableError
from engine.kernel.cardsets import CARD_SET
from engine.kernel.memory import STATE
from engine.kernel.state import DECLINE, TAKE
from engine.moves import Action, Move
from engine.rules import CHOICES, Rules, check_table_size

_IS_UNCOMPILED = vars(numba.config)["DISABLE_JIT"]
# Uncompiled, the kernel needs a record's attributes. Otherwise they only slow Python down.
_BOX = np.dtype((np.record, STATE)) if _IS_UNCOMPILED else STATE
_LAYOUT = crc32(str(STATE.descr).encode()).to_bytes(4)

SUITS = tuple(Suit)
CODES = {card: SUITS.index(card.suit) << 4 | card.rank - 2 for card in PACK}
CARDS = {code: card for card, code in CODES.items()}
MOVES: dict[int, Move] = {**CARDS, TAKE: Action.TAKE, DECLINE: Action.DECLINE}
MOVE_CODES = {move: code for code, move in MOVES.items()}


def new_box(players: int, rules: Rules, seed: int) -> Any:
    """A state, in the array of one that the kernel takes."""
    check_table_size(players)
    box = np.zeros(1, _BOX)
    state = box[0]
    table = state["table"]
    table["players"] = players
    for name, values in CHOICES.items():
        table["rules"][name] = values.index(getattr(rules, name))
    state["key"] = key_from(seed)
    return box


def key_from(seed: int) -> Any:
    return np.frombuffer(hashlib.blake2b(str(seed).encode(), digest_size=16).digest(), "<u8")


def box_to_bytes(box: Any) -> bytes:
    """Only the part in use: nearly all of a box is room for the log of the longest deal."""
    log, start = box.dtype.fields["log"]
    in_use = start + int(box[0]["logged"]) * log.base.itemsize
    return _LAYOUT + bytes(box.view(np.uint8)[:in_use])


def box_from_bytes(saved: bytes) -> Any:
    if not saved.startswith(_LAYOUT):
        raise UnreadableError("This deal was pickled by another release of the engine.")
    box, in_use = np.zeros(1, _BOX), np.frombuffer(saved, np.uint8, offset=len(_LAYOUT))
    box.view(np.uint8)[: len(in_use)] = in_use
    return box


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
    cards = (
        _of_one_suit(once & 0xFFFF)
        + _of_one_suit(once & 0xFFFF_0000)
        + _of_one_suit(once & 0xFFFF_0000_0000)
        + _of_one_suit(once & 0xFFFF_0000_0000_0000)
    )
    return tuple(sorted(cards + decode_cards(twice), key=CODES.__getitem__)) if twice else cards


@cache
def _of_one_suit(mask: int) -> tuple[Card, ...]:
    return tuple(card for code, card in CARDS.items() if mask >> code & 1)
