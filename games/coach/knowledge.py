"""What a player with a perfect memory knows for certain. It guesses nothing."""

from collections import Counter

from engine import Card, Event, EventKind, Suit, View
from engine.cards import PACK
from engine.rules import packs_for


class Knowledge:
    def __init__(self, view: View) -> None:
        self.view = view
        seats = len(view.hand_sizes)
        round_the_table = ((view.seat + n * view.rules.step) % seats for n in range(1, seats))
        # In the order of play.
        self.rivals = [seat for seat in round_the_table if seat not in view.away]
        self.is_first_trick = True
        self._seen: list[Counter[Card]] = [Counter() for _ in range(seats)]
        # The suits that none of a seat's unseen cards is of.
        self._unfollowed: list[set[Suit]] = [set() for _ in range(seats)]
        self.gone: Counter[Card] = Counter()
        self._led: Suit | None = None
        for event in view.history:
            self._follow(event)
        on_the_table = Counter(card for _, card in view.trick)
        self._outside = Counter(PACK * packs_for(seats))
        self._outside -= self.gone + on_the_table + Counter(view.hand)
        if len(self.rivals) == 1:
            self._seen[self.rivals[0]] = self._outside

    def _follow(self, event: Event) -> None:
        kind, seat, cards, source = event
        if kind is EventKind.PLAY:
            self._led = self._led or cards[0].suit
            self._seen[seat] -= Counter(cards)
            if cards[0].suit != self._led:
                self._unfollowed[seat].add(self._led)
        elif kind is EventKind.PICK_UP:
            self._seen[seat].update(cards)
            self._led = None
        elif kind is EventKind.DISCARD:
            self.gone.update(cards)
            self._led, self.is_first_trick = None, False
        elif kind is EventKind.DRAW:
            self._seen[seat].update(cards)
            drawn_from = self.gone if source is None else self._seen[source]
            drawn_from -= Counter(cards)
        elif kind is EventKind.TAKE and source is not None:
            self._seen[seat] += self._seen[source]
            self._seen[source].clear()
            self._unfollowed[seat] &= self._unfollowed[source]

    @property
    def still_to_play(self) -> list[int]:
        played = dict(self.view.trick)
        return [seat for seat in self.rivals if seat not in played]

    @property
    def top(self) -> tuple[int, Card]:
        """Of the trick on the table."""
        return max(self.view.trick, key=lambda play: self._strength(play[1]))

    def goes_on_top(self, card: Card) -> bool:
        return not self.view.trick or self._strength(card) > self._strength(self.top[1])

    def _strength(self, card: Card) -> tuple[bool, bool, int]:
        # A trump is made by a thulla or in the first trick, so never counts in its own trick.
        is_trump = card.suit == self.view.trump and not self.is_first_trick
        return is_trump, card.suit == self._led, card.rank

    def mine(self, suit: Suit) -> list[Card]:
        return [card for card in self.view.hand if card.suit == suit]

    def outside(self, suit: Suit) -> list[Card]:
        """In all the other hands, from low to high."""
        return sorted(card for card in self._outside.elements() if card.suit == suit)

    def under(self, card: Card) -> int:
        return sum(other.rank < card.rank for other in self.outside(card.suit))

    def over(self, card: Card) -> int:
        return sum(other.rank > card.rank for other in self.outside(card.suit))

    def is_beaten_by_all(self, card: Card) -> bool:
        """With two packs, its twin would not beat it."""
        return 0 < self.over(card) == len(self.outside(card.suit))

    def seen_with(self, seat: int) -> list[Card]:
        return sorted(self._seen[seat].elements())

    def all_held(self, seat: int, suit: Suit) -> list[Card] | None:
        """A rival's cards of a suit, if there can be no others."""
        known = [card for card in self.seen_with(seat) if card.suit == suit]
        placed = sum(card.suit == suit for each in self.rivals for card in self.seen_with(each))
        is_complete = (
            suit in self._unfollowed[seat]
            or self._seen[seat].total() == self.view.hand_sizes[seat]
            or placed == len(self.outside(suit))
        )
        return known if is_complete else None

    def lacks(self, seat: int, suit: Suit) -> bool:
        return self.all_held(seat, suit) == []

    def has_some(self, seat: int, suit: Suit) -> bool:
        return any(card.suit == suit for card in self._seen[seat])

    def must_go_over(self, seat: int, card: Card) -> bool:
        held = self.all_held(seat, card.suit) or self.outside(card.suit)
        return self.has_some(seat, card.suit) and held[0].rank > card.rank

    def first_to_lack(self, suit: Suit) -> int | None:
        """Among those still to play."""
        return next((seat for seat in self.still_to_play if self.lacks(seat, suit)), None)
