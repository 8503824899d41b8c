"""The table as one seat saw it, and a review, ready for a page."""

from collections.abc import Sequence
from typing import NamedTuple

from engine import Card, Move, Suit
from engine.moves import TRICK_ENDINGS
from engine.seat_state import SeatState
from games.card_names import sorted_by_suit
from games.coach.choices import Choice, Grade
from games.coach.deal_review import Review
from games.coach.facts import Facts
from games.coach.plot import Plot, Point
from games.coach.reasons import reason
from games.models import Participant
from games.narration import Words


class SeatView(NamedTuple):
    participant: Participant
    name: str
    is_mine: bool
    held: int
    played: Card | None
    is_top: bool
    lacks: list[Suit]
    known_cards: list[Card]


class TableView(NamedTuple):
    # Those still in, from the leader in the order of play.
    seats: list[SeatView]
    hand: list[Card]
    trump: Suit | None
    gone: list[Card]


class KeyChoice(NamedTuple):
    choice: Choice
    table: TableView
    better: Move
    # What was played or, if that was right, what might have tempted.
    worse: Move
    reason: str

    @property
    def chance_after_worse(self) -> float:
        return self.choice.options.loses[self.worse]

    @property
    def trick(self) -> int:
        return 1 + sum(each.kind in TRICK_ENDINGS for each in self.choice.options.view.history)


def table_view_of(view: SeatState, lineup: Sequence[Participant]) -> TableView:
    known, trick = Facts(view), dict(view.trick)
    seats = [view.seat, *known.rivals]
    first = seats.index(view.leader)

    def seat_view(seat: int) -> SeatView:
        is_mine = seat == view.seat
        return SeatView(
            participant=lineup[seat],
            name=lineup[seat].short_name(lineup),
            is_mine=is_mine,
            held=view.hand_sizes[seat],
            played=trick.get(seat),
            is_top=view.top_seat == seat,
            lacks=[] if is_mine else [suit for suit in Suit if known.lacks(seat, suit)],
            known_cards=[] if is_mine else sorted_by_suit(known.seen_with(seat)),
        )

    shown = list(map(seat_view, seats[first:] + seats[:first]))
    return TableView(shown, sorted_by_suit(view.hand), view.trump, sorted_by_suit(known.gone))


def key_choices_of(review: Review, lineup: Sequence[Participant], words: Words) -> list[KeyChoice]:
    def key_choice(choice: Choice) -> KeyChoice:
        options = choice.options
        if choice.verdict == Grade.FINE:
            better, worse = choice.played, options.mistakes[0]
        else:
            better, worse = choice.best, choice.played
        table = table_view_of(options.view, lineup)
        return KeyChoice(choice, table, better, worse, reason(options, better, worse, words))

    return list(map(key_choice, review.key_choices))


def plot_of(review: Review) -> Plot:
    """The chance of losing before and after each choice, ending at the deal's result."""
    record = review.record
    labels = {each.number: n for n, each in enumerate(review.key_choices, 1)}
    own_moves = (n for n, move in enumerate(record.moves, 1) if move.seat == review.seat)
    first, last = review.choices[0].number - 1, max(own_moves) + len(record.seats)
    points = []
    for choice in review.choices:
        along = (choice.number - first) / (last - first)
        mark = (str(labels[choice.number]), choice.verdict) if choice.number in labels else ()
        points += [
            Point(along - 1 / (last - first), choice.before),
            Point(along, choice.after, *mark),
        ]
    return Plot([*points, Point(1, review.has_lost)])
