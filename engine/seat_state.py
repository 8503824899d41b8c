"""What one seat can see of a deal. Importing this does not load numba, as `View` does."""

from dataclasses import dataclass

from engine.cards import PACK, Card, Suit
from engine.moves import TRICK_ENDINGS, Event, Move
from engine.rules import Rules, packs_for


@dataclass(frozen=True, slots=True, kw_only=True)
class SeatState:
    """The data of a `View`. Only `hand` and `legal_moves` are private to the seat."""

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
    dealt_sizes: tuple[int, ...]

    @property
    def next_seat(self) -> int:
        """The nearest player after this one who is still in."""
        seats = self.rules.order_of_play(self.seat + self.rules.step, len(self.hand_sizes))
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
        """Nobody picks up the first trick. A deal that began from a position has none."""
        has_every_card = sum(self.dealt_sizes) == len(PACK) * packs_for(len(self.hand_sizes))
        return has_every_card and not any(event.kind in TRICK_ENDINGS for event in self.history)

    @property
    def _top(self) -> tuple[int, Card]:
        # A card that did not follow is a trump, or else the thulla that ended the deal.
        suits = [card.suit for _, card in self.trick]
        winning = self.trump if self.trump in suits and self._could_trump else suits[0]
        return max((each for each in self.trick if each[1].suit == winning), key=lambda e: e[1])

    @property
    def _could_trump(self) -> bool:
        """Trumps count only after the trick that sets them: the first with two suits in it."""
        tricks = (event.cards for event in self.history if event.kind in TRICK_ENDINGS)
        return any(card.suit != cards[0].suit for cards in tricks for card in cards)
