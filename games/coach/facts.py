"""The questions that the coach asks about a position. `engine.knowledge` tracks the cards."""

from engine import Card, Suit
from engine.knowledge import Knowledge


class Facts(Knowledge):
    @property
    def top_seat(self) -> int:
        seat = self.view.top_seat
        assert seat is not None
        return seat

    @property
    def top_card(self) -> Card:
        card = self.view.top_card
        assert card is not None
        return card

    def mine(self, suit: Suit) -> list[Card]:
        return [card for card in self.view.hand if card.suit == suit]

    def outside(self, suit: Suit) -> list[Card]:
        """The cards of a suit in all the other hands, from low to high."""
        return sorted(card for card in self.in_other_hands.elements() if card.suit == suit)

    def under(self, card: Card) -> int:
        """How many lower cards of its suit the rivals hold."""
        return sum(other.rank < card.rank for other in self.outside(card.suit))

    def over(self, card: Card) -> int:
        return sum(other.rank > card.rank for other in self.outside(card.suit))

    def is_beaten_by_all(self, card: Card) -> bool:
        """Whether every rival card of its suit is higher. With two packs, an equal card is not."""
        return 0 < self.over(card) == len(self.outside(card.suit))

    def seen_with(self, seat: int) -> list[Card]:
        """The cards that a rival is sure to hold. The last rival holds all that are left."""
        if self.rivals == [seat]:
            return sorted(self.in_other_hands.elements())
        return list(self.known_cards[seat])

    def all_held(self, seat: int, suit: Suit) -> list[Card] | None:
        """A rival's cards of a suit, or None if it may have others."""
        if self.rivals != [seat] and suit in self.hidden_suits[seat]:
            return None
        return [card for card in self.seen_with(seat) if card.suit == suit]

    def lacks(self, seat: int, suit: Suit) -> bool:
        return suit in self.voids[seat]

    def has_some(self, seat: int, suit: Suit) -> bool:
        return any(card.suit == suit for card in self.seen_with(seat))

    def must_go_over(self, seat: int, card: Card) -> bool:
        held = self.all_held(seat, card.suit) or self.outside(card.suit)
        return self.has_some(seat, card.suit) and held[0].rank > card.rank

    def first_to_lack(self, suit: Suit) -> int | None:
        """The first seat still to play that is known to have none of the suit."""
        return next((seat for seat in self.still_to_play if self.lacks(seat, suit)), None)
