"""A deal as the moments that a replay steps through, each with a sentence."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from engine import Card, Event, EventKind, Record, Suit
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK
from league.common.names import in_words

_RANKS = "two three four five six seven eight nine ten jack queen king ace".split()  # noqa: SIM905
_MOVES = (EventKind.PLAY, EventKind.DRAW, EventKind.TAKE)


@dataclass(frozen=True)
class Moment:
    """The table just after a move. A trick that it ended is still lying there."""

    sentence: str
    mover: int | None
    hands: list[list[Card]]
    trick: dict[int, Card]
    away: list[int]
    trump: Suit | None
    ends_a_trick: bool


def spoken(card: Card) -> str:
    return f"{_RANKS[card.rank - 2]} of {suit_name(card.suit)}"


def suit_name(suit: Suit) -> str:
    return suit.name.lower()


def seat_names(names: Sequence[str]) -> list[str]:
    """Copies of a bot are told apart by letters or, at a large table, by seat."""
    if len(names) > MAX_PLAYERS_WITH_ONE_PACK:
        return [f"{name} ({seat})" for seat, name in enumerate(names, 1)]
    return [
        f"{name} {chr(ord('A') + names[:seat].count(name))}" if names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def moments(record: Record, history: Sequence[Event]) -> list[Moment]:
    """The deal as dealt, and then after each move."""
    return list(_Narrator(record).follow(history))


class _Narrator:
    def __init__(self, record: Record) -> None:
        self._record = record
        self._names = seat_names(record.seats)
        self._hands = list(map(Counter, record.hands))
        self._trick: dict[int, Card] = {}
        self._away: list[int] = []
        self._trump: Suit | None = None

    def follow(self, history: Sequence[Event]) -> Iterator[Moment]:
        dealer, opener = (self._names[seat] for seat in (self._record.dealer, self._record.opener))
        dealt = f"{dealer} has dealt. {opener} holds the ace of spades."
        yield self._moment([dealt], is_last=not history)
        starts = [index for index, event in enumerate(history) if event.kind in _MOVES]
        for start, stop in pairwise([*starts, len(history)]):
            move, *effects = history[start:stop]
            ending = next((each for each in effects if each.kind != EventKind.AWAY), None)
            leavers = [each.seat for each in effects if each.kind == EventKind.AWAY]
            sentences = [self._make(move, ending), self._settled(ending), self._gone(leavers)]
            yield self._moment(sentences, move.seat, bool(ending), is_last=stop == len(history))
            if ending:
                self._trick = {}
                if ending.kind == EventKind.PICK_UP:
                    self._hands[ending.seat].update(ending.cards)

    def _make(self, move: Event, ending: Event | None) -> str:
        name, hand = self._names[move.seat], self._hands[move.seat]
        if move.kind == EventKind.PLAY:
            hand.subtract(move.cards)
            self._trick[move.seat] = move.cards[0]
            return self._played(name, move.cards[0], ending)
        if move.source is None:
            hand.update(move.cards)
            return f"{name} has no cards, and draws the {spoken(move.cards[0])} from the discards."
        source = self._hands[move.source]
        taken = Counter(move.cards) or +source
        hand.update(taken)
        source.subtract(taken)
        if move.kind == EventKind.TAKE:
            return f"{name} takes the hand of {self._names[move.source]}."
        return f"{name} draws the {spoken(move.cards[0])} from {self._names[move.source]}."

    def _played(self, name: str, card: Card, ending: Event | None) -> str:
        led = next(iter(self._trick.values())).suit
        if card.suit == led:
            return f"{name} {'leads' if len(self._trick) == 1 else 'plays'} the {spoken(card)}."
        if ending and ending.kind == EventKind.PICK_UP:
            sentence = f"{name} has no {suit_name(led)}: thulla, with the {spoken(card)}."
        else:
            sentence = f"{name} has no {suit_name(led)}, and plays the {spoken(card)}."
        if self._trump is None and self._record.rules.trump != "none":
            self._trump = card.suit if self._record.rules.trump == "thrown" else led
            sentence += f" {suit_name(self._trump).capitalize()} are now trumps."
        return sentence

    def _settled(self, ending: Event | None) -> str:
        if ending is None:
            return ""
        if ending.kind == EventKind.PICK_UP:
            return f"{self._names[ending.seat]} picks up {len(ending.cards)}."
        return "The trick is discarded."

    def _gone(self, seats: list[int]) -> str:
        self._away += seats
        names = in_words(self._names[seat] for seat in seats)
        return f"{names} {'gets' if len(seats) == 1 else 'get'} away." if seats else ""

    def _outcome(self) -> str:
        record, loser = self._record, self._names[self._record.loser]
        if record.forfeit:
            return f"Then {loser} forfeits the deal."
        return f"Play has stalled: {loser} loses." if record.stalled else f"{loser} loses."

    def _moment(
        self, said: list[str], mover: int | None = None, ends: bool = False, *, is_last: bool
    ) -> Moment:
        sentence = " ".join(filter(None, [*said, self._outcome() if is_last else ""]))
        hands = [sorted(hand.elements(), key=_as_held) for hand in self._hands]
        return Moment(sentence, mover, hands, dict(self._trick), [*self._away], self._trump, ends)


def _as_held(card: Card) -> tuple[int, int]:
    return "SHCD".index(card.suit), card.rank  # black and red in turn
