from dataclasses import dataclass
from enum import StrEnum

from engine.errors import UnreadableError

RANK_LETTERS = "23456789TJQKA"


class Suit(StrEnum):
    SPADES = "S"
    HEARTS = "H"
    DIAMONDS = "D"
    CLUBS = "C"


@dataclass(frozen=True, order=True, slots=True)
class Card:
    """A playing card. Ranks run from 2 to 14, the ace, and cards sort by rank."""

    rank: int
    suit: Suit

    def __post_init__(self) -> None:
        if self.rank not in range(2, 15) or self.suit not in tuple(Suit):
            raise UnreadableError(f"There is no card of rank {self.rank!r} in {self.suit!r}.")

    @staticmethod
    def parse(text: str) -> "Card":
        if text not in _BY_NAME:
            raise UnreadableError(f"{text!r:.20} is not a card. Write cards like AS, TD or 2C.")
        return _BY_NAME[text]

    def __str__(self) -> str:
        return RANK_LETTERS[self.rank - 2] + self.suit

    def __repr__(self) -> str:
        return f"Card.parse({str(self)!r})"


PACK = tuple(Card(rank, suit) for suit in Suit for rank in range(2, 15))
ACE_OF_SPADES = Card(14, Suit.SPADES)
_BY_NAME = {str(card): card for card in PACK}
