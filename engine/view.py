from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from engine.cards import PACK, Card, Suit
from engine.knowledge import Knowledge
from engine.moves import TRICK_ENDINGS, Event, Move
from engine.rules import Rules, packs_for

if TYPE_CHECKING:
    from engine.deal import Deal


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
    # How many cards each seat began with. A take hides that from the history.
    dealt_sizes: tuple[int, ...] = ()

    @property
    def next_seat(self) -> int:
        """The nearest player after this one who is still in."""
        players = len(self.hand_sizes)
        seats = ((self.seat + self.rules.step * n) % players for n in range(1, players + 1))
        return next(seat for seat in seats if seat not in self.away)

    @property
    def top_card(self) -> Card | None:
        """The card that is winning the trick, and so would pick it up."""
        return self._top[1] if self.trick else None

    @property
    def top_seat(self) -> int | None:
        return self._top[0] if self.trick else None

    @property
    def is_first_trick(self) -> bool:
        """Which nobody picks up."""
        has_every_card = sum(self.dealt_sizes) in (0, len(PACK) * packs_for(len(self.hand_sizes)))
        return has_every_card and not any(event.kind in TRICK_ENDINGS for event in self.history)

    @property
    def gone(self) -> tuple[Card, ...]:
        """The cards that were seen to be discarded, and have not been drawn again."""
        return Knowledge(self).gone

    @property
    def known_cards(self) -> tuple[tuple[Card, ...], ...]:
        """By seat, the cards that it is sure to hold, such as those that it picked up."""
        return Knowledge(self).known_cards

    @property
    def voids(self) -> tuple[frozenset[Suit], ...]:
        """By seat, the suits that it is known to have none of."""
        return Knowledge(self).voids

    def sample(self, seed: int | None = None) -> "Deal":
        """A deal at this very point, with hidden hands that fit all that this seat has seen.

        With no seed it takes one from `random`, which is seeded for each deal that a bot plays.
        """
        from engine.sampling import sample  # late, since it loads the kernel

        return sample(self, seed)

    @property
    def _top(self) -> tuple[int, Card]:
        # A card that did not follow is a trump, or else the thulla that ended the deal.
        suits = [card.suit for _, card in self.trick]
        winning = self.trump if self.trump in suits and self._could_trump else suits[0]
        return max((each for each in self.trick if each[1].suit == winning), key=lambda e: e[1])

    @property
    def _could_trump(self) -> bool:
        """Not in the trick that settles the trump, which is the first with two suits in it."""
        tricks = (event.cards for event in self.history if event.kind in TRICK_ENDINGS)
        return any(card.suit != cards[0].suit for cards in tricks for card in cards)


class Bot(Protocol):
    def move(self, view: View) -> Move:
        """Choose one of `view.legal_moves`."""
