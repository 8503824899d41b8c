"""Careful, fallible players, to test `master` on. Neither its training nor its tuning met them.

Each scores its cards by a plan of its own, remembers only the last few tricks, and misjudges a
little. They take no hands.
"""

from random import Random

from engine import Action, Card, EventKind, Move, Suit, View


class Memory:
    """Who failed to follow what, lately, and how many of each suit have gone."""

    def __init__(self, view: View, span: int) -> None:
        self.lacks: set[tuple[int, Suit]] = set()
        self.gone = dict.fromkeys(Suit, 0)
        led = None
        for age, (kind, seat, cards, _) in enumerate(view.history, -len(view.history)):
            if kind is EventKind.PLAY:
                led = led or cards[0].suit
                if cards[0].suit != led and -age <= span:
                    self.lacks.add((seat, led))
            elif kind is EventKind.PICK_UP:
                self.lacks -= {(seat, card.suit) for card in cards}
                led = None
            elif kind is EventKind.DISCARD:
                for card in cards:
                    self.gone[card.suit] += 1
                led = None


class Person:
    events_remembered = 40
    # In the units of a score, which are about a rank each.
    misjudges_by = 1.0

    def __init__(self, seed: int) -> None:
        self._chance = Random(seed)

    def move(self, view: View) -> Move:
        cards = [each for each in view.legal_moves if isinstance(each, Card)]
        if len(cards) < 2:
            return cards[0] if cards else Action.DECLINE
        seats, played = len(view.hand_sizes), dict(view.trick)
        in_order = ((view.seat + n * view.rules.step) % seats for n in range(1, seats))
        self.view, self.memory = view, Memory(view, self.events_remembered)
        self.later = [seat for seat in in_order if seat not in view.away and seat not in played]
        if not view.trick:
            score = self.lead
        else:
            score = self._follow if cards[0].suit == view.trick[0][1].suit else self.throw
        return max(cards, key=lambda card: score(card) + self._chance.gauss(0, self.misjudges_by))

    def _follow(self, card: Card) -> float:
        top = max(each.rank for _, each in self.view.trick if each.suit == card.suit)
        is_first_trick = not any(self.memory.gone.values())
        if is_first_trick or card.rank < top:
            return card.rank
        return card.rank - self.fear_of_the_top(card.suit)

    def held(self, suit: Suit) -> int:
        return sum(card.suit == suit for card in self.view.hand)

    def out(self, suit: Suit) -> int:
        on_the_table = sum(card.suit == suit for _, card in self.view.trick)
        return 13 - self.memory.gone[suit] - self.held(suit) - on_the_table

    def cutters(self, suit: Suit) -> list[int]:
        """Their places among those still to play."""
        return [n for n, seat in enumerate(self.later) if (seat, suit) in self.memory.lacks]

    def lead(self, card: Card) -> float:
        raise NotImplementedError

    def fear_of_the_top(self, suit: Suit) -> float:
        raise NotImplementedError

    def throw(self, card: Card) -> float:
        raise NotImplementedError


class Hasty(Person):
    """Cashes high cards the first two times round a suit, and is timid after."""

    events_remembered = 25

    def _is_fresh(self, suit: Suit) -> bool:
        return self.memory.gone[suit] < 5 and self.out(suit) > 3 and not self.cutters(suit)

    def lead(self, card: Card) -> float:
        if self._is_fresh(card.suit):
            return 10 + card.rank - self.held(card.suit)
        return self.out(card.suit) - card.rank - 15 * len(self.cutters(card.suit))

    def fear_of_the_top(self, suit: Suit) -> float:
        return 0 if self._is_fresh(suit) else 20

    def throw(self, card: Card) -> float:
        return card.rank


class Thrifty(Person):
    """Saves the lowest card of every suit for the end, and spends those in the middle."""

    events_remembered, misjudges_by = 60, 0.7

    def _is_lowest(self, card: Card) -> bool:
        return card == min(each for each in self.view.hand if each.suit == card.suit)

    def lead(self, card: Card) -> float:
        saving = 5 * (self._is_lowest(card) and len(self.view.hand) > 6)
        fitting = 8 if self.out(card.suit) > 5 else 2
        return (
            self.out(card.suit)
            - abs(card.rank - fitting)
            - saving
            - 12 * len(self.cutters(card.suit))
        )

    def fear_of_the_top(self, suit: Suit) -> float:
        return 20 if self.later and (self.cutters(suit) or self.out(suit) < 6) else 4

    def throw(self, card: Card) -> float:
        return card.rank + 3 * (card.rank > 8 and self._is_lowest(card))


class Sly(Person):
    """Runs out of a suit as soon as it can, and leads low where a later player will cut."""

    misjudges_by = 1.5

    def lead(self, card: Card) -> float:
        cutters = self.cutters(card.suit)
        plot = 0 if not cutters else -25 if cutters[0] == 0 or card.rank > 6 else 8
        return plot - 2.5 * self.held(card.suit) - card.rank * (1 if cutters else 0.6)

    def fear_of_the_top(self, suit: Suit) -> float:
        return 20 if self.cutters(suit) else 3 * len(self.later) + self.memory.gone[suit]

    def throw(self, card: Card) -> float:
        return card.rank - 3 * self.held(card.suit)


class Reckoning(Person):
    """Works out the odds of a thulla from the cards that are out, roughly."""

    events_remembered, misjudges_by = 100, 0.8

    def _risk(self, suit: Suit) -> float:
        if self.cutters(suit):
            return 1
        rivals = len(self.view.hand_sizes) - len(self.view.away) - 1
        lacks = (1 - 1 / rivals) ** max(self.out(suit), 0)
        return 1 - (1 - lacks) ** len(self.later)

    def lead(self, card: Card) -> float:
        stays_top = 1 if 0 in self.cutters(card.suit) else (card.rank - 1) / 13
        lateness = 1 - len(self.view.hand) / 13
        risk = self._risk(card.suit) + 0.3 * lateness
        return 0.6 * card.rank - 30 * risk * stays_top - self.held(card.suit)

    def fear_of_the_top(self, suit: Suit) -> float:
        return 30 * self._risk(suit) + 8 * (len(self.view.hand) < 5)

    def throw(self, card: Card) -> float:
        return card.rank - 1.2 * self.held(card.suit)


STYLES: dict[str, type[Person]] = {
    "hasty": Hasty,
    "thrifty": Thrifty,
    "sly": Sly,
    "reckoning": Reckoning,
}
