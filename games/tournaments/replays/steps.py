"""Narrates a deal, a sentence for each move, for a replay's page and for the commands."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine import Card, Event, EventKind, Record, Suit
from engine.moves import TRICK_ENDINGS
from engine.rules import MAX_PLAYERS_WITH_ONE_PACK
from engine.seat_state import SeatState
from games.card_names import sorted_by_suit, spoken, suit_name
from league.common.names import in_words


@dataclass(frozen=True)
class ReplayStep:
    """The table just after a move. A trick that it ended is still lying there."""

    sentence: str
    hands: list[list[Card]]
    trick: dict[int, Card]
    mover: int | None = None
    away: tuple[int, ...] = ()
    trump: Suit | None = None
    ends_a_trick: bool = False


def seat_names(names: Sequence[str]) -> list[str]:
    """Copies of a bot are told apart by letters or, at a large table, by seat."""
    if len(names) > MAX_PLAYERS_WITH_ONE_PACK:
        return [f"{name} ({seat})" for seat, name in enumerate(names, 1)]
    return [
        f"{name} {chr(ord('A') + names[:seat].count(name))}" if names.count(name) > 1 else name
        for seat, name in enumerate(names)
    ]


def steps_of(record: Record) -> list[ReplayStep]:
    """The deal as dealt, and then after each move. The engine plays the moves."""
    # Imported late, so that only a replay's page waits for numba.
    from engine.replaying import step_through

    narrator, deals = _Narrator(record), step_through(record)
    steps, before = [narrator.as_dealt()], next(deals).view(0)
    for deal in deals:
        after = deal.view(0)
        steps.append(narrator.after_a_move(before, after, deal.hands))
        before = after
    *earlier, last = steps
    return [*earlier, replace(last, sentence=f"{last.sentence} {narrator.outcome()}")]


def as_text(record: Record) -> str:
    """The hands and the numbered moves, for a terminal."""
    hands = (
        f"{name}: {' '.join(map(str, hand))}"
        for name, hand in zip(seat_names(record.seats), record.hands, strict=True)
    )
    moves = (f"{number:>3}. {step.sentence}" for number, step in enumerate(steps_of(record)))
    return "\n".join([*hands, *moves])


class _Narrator:
    def __init__(self, record: Record) -> None:
        self._record, self._names = record, seat_names(record.seats)

    def as_dealt(self) -> ReplayStep:
        dealer, opener = self._names[self._record.dealer], self._names[self._record.opener]
        sentence = f"{dealer} has dealt. {opener} holds the ace of spades."
        return ReplayStep(sentence, list(map(sorted_by_suit, self._record.hands)), trick={})

    def after_a_move(
        self, before: SeatState, after: SeatState, hands: Sequence[Sequence[Card]]
    ) -> ReplayStep:
        move, *effects = after.history[len(before.history) :]
        ending = next((each for each in effects if each.kind in TRICK_ENDINGS), None)
        trick, held = dict(before.trick), list(map(Counter, hands))
        if move.kind == EventKind.PLAY:
            trick[move.seat] = move.cards[0]
            sentences = [self._played(move, list(trick.values()), ending)]
        else:
            sentences = [self._took_or_drew(move)]
        if after.trump and not before.trump:
            sentences.append(f"{suit_name(after.trump).capitalize()} are now trumps.")
        if ending and ending.kind == EventKind.PICK_UP:
            held[ending.seat].subtract(ending.cards)  # they are shown on the table
            sentences.append(f"{self._names[ending.seat]} picks up {len(ending.cards)}.")
        elif ending:
            sentences.append("The trick is discarded.")
        if gone := [self._names[seat] for seat in after.away[len(before.away) :]]:
            sentences.append(f"{in_words(gone)} {'gets' if len(gone) == 1 else 'get'} away.")
        shown = [sorted_by_suit(hand.elements()) for hand in held]
        sentence = " ".join(sentences)
        return ReplayStep(sentence, shown, trick, move.seat, after.away, after.trump, bool(ending))

    def outcome(self) -> str:
        record, loser = self._record, self._names[self._record.loser]
        if record.forfeit:
            return f"Then {loser} forfeits the deal."
        return f"Play has stalled: {loser} loses." if record.stalled else f"{loser} loses."

    def _played(self, move: Event, trick: list[Card], ending: Event | None) -> str:
        name, card, led = self._names[move.seat], trick[-1], trick[0].suit
        if card.suit == led:
            return f"{name} {'leads' if len(trick) == 1 else 'plays'} the {spoken(card)}."
        if ending and ending.kind == EventKind.PICK_UP:
            return f"{name} has no {suit_name(led)}: thulla, with the {spoken(card)}."
        return f"{name} has no {suit_name(led)}, and plays the {spoken(card)}."

    def _took_or_drew(self, move: Event) -> str:
        name = self._names[move.seat]
        if move.source is None:
            return f"{name} has no cards, and draws the {spoken(move.cards[0])} from the discards."
        if move.kind == EventKind.TAKE:
            return f"{name} takes the hand of {self._names[move.source]}."
        return f"{name} draws the {spoken(move.cards[0])} from {self._names[move.source]}."
