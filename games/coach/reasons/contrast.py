"""Two cards to tell apart, and the phrases that all the reasons use."""

from collections.abc import Sequence
from typing import NamedTuple

from engine import Card, Suit
from games.coach.knowledge import Knowledge
from games.replays.moments import spoken, suit_name


class Words(NamedTuple):
    # By seat.
    names: Sequence[str]
    thulla: str = "thulla"


class Contrast(NamedTuple):
    known: Knowledge
    better: Card
    worse: Card
    words: Words

    def name(self, seat: int) -> str:
        return self.words.names[seat]

    def is_out_of(self, seat: int, suit: Suit) -> str:
        return f"{self.name(seat)} is out of {suit_name(suit)}"

    def cut(self, suit: Suit) -> str:
        """What a player does who cannot follow this suit."""
        known, trump = self.known, self.known.view.trump
        may_trump = trump is not None and trump != suit and bool(known.outside(trump))
        return f"a {self.words.thulla}" + " or a trump" * may_trump

    @property
    def others_hold(self) -> str:
        rivals = self.known.rivals
        return f"{self.name(rivals[0])} holds" if len(rivals) == 1 else "the others hold"


def the(card: Card) -> str:
    return f"the {spoken(card)}"


def rank(card: Card) -> str:
    """Where the suit has been said."""
    return f"the {spoken(card).split()[0]}"


def one(suit: Suit) -> str:
    return suit_name(suit)[:-1]


def some(count: int, suit: Suit) -> str:
    return f"{count or 'no'} {one(suit) if count == 1 else suit_name(suit)}"


def capital(text: str) -> str:
    return text[0].upper() + text[1:]
