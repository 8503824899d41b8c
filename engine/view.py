from dataclasses import dataclass
from typing import Protocol

from engine.cards import Card, Suit
from engine.moves import Event, Move
from engine.rules import Rules


@dataclass(frozen=True, slots=True, kw_only=True)
class View:
    """All that one seat knows at one moment. Only `hand` and `legal_moves` are private to it."""

    seat: int
    hand: tuple[Card, ...]
    legal_moves: tuple[Move, ...]
    rules: Rules
    dealer: int
    leader: int
    hand_sizes: tuple[int, ...]
    trick: tuple[tuple[int, Card], ...]
    trump: Suit | None
    away: tuple[int, ...]
    history: tuple[Event, ...]


class Bot(Protocol):
    def move(self, view: View) -> Move:
        """Choose one of `view.legal_moves`."""
