"""Where a deal's seed and moves have led. Nothing here knows of people or the database."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import engine
from engine import Card, Event, EventKind, Record, Rules
from engine.external.protocol import MOVES
from engine.seat_state import SeatState
from games.coach import engine_semaphore
from games.rooms import lesson

if TYPE_CHECKING:
    from engine import Deal

_PICK = "pile-"
_SEEN_MOVES = (EventKind.PLAY, EventKind.DRAW, EventKind.TAKE)


class DealSetup(NamedTuple):
    seed: int
    rules: Rules
    seats: int
    dealer: int
    has_picks: bool = False
    is_lesson: bool = False
    prelude: str = ""
    prelude_moves: int = 0

    @property
    def picking_order(self) -> list[int]:
        """The seats in the order of picking piles, which ends with the dealer."""
        return [*self.rules.order_of_play(self.dealer, self.seats)[1:], self.dealer]


@dataclass(frozen=True, eq=False)
class Position:
    """It never changes, so threads may share it. Moves are spelt as in the bot protocol."""

    opening: DealSetup
    moves: tuple[str, ...]
    # While piles are being picked, its hands are the piles, and belong to nobody.
    deal: "Deal"

    def __post_init__(self) -> None:
        self.deal.view(0)  # a deal spells its history out on first use

    @property
    def is_picking(self) -> bool:
        """The last pile goes to the dealer, unasked."""
        return self.opening.has_picks and len(self.moves) < self.opening.seats - 1

    @property
    def turn(self) -> int | None:
        return self.opening.picking_order[len(self.moves)] if self.is_picking else self.deal.turn

    @cached_property
    def piles(self) -> dict[str, int]:
        """The size of each that is left, by the move that picks it."""
        sizes = map(len, self.deal.hands) if self.is_picking else ()
        every = {f"{_PICK}{number}": size for number, size in enumerate(sizes)}
        return {move: size for move, size in every.items() if move not in self.moves}

    @cached_property
    def legal_moves(self) -> tuple[str, ...]:
        return tuple(self.piles or map(str, self.deal.legal_moves))

    @cached_property
    def table(self) -> SeatState | None:
        """For what is public. Its hand is seat 0's."""
        return None if self.is_picking else self.deal.view(0)

    @cached_property
    def latest_events(self) -> tuple[Event, ...]:
        """The last move that the table saw, and what came of it."""
        history = self.table.history if self.table else ()
        moves = (n for n in reversed(range(len(history))) if history[n].kind in _SEEN_MOVES)
        return history[next(moves, len(history)) :]

    @property
    def hand_sizes(self) -> Sequence[int]:
        if self.table:
            return self.table.hand_sizes
        piles = self._piles_by_seat(self.moves)
        hands = self.deal.hands
        return [len(hands[piles[seat]]) if seat in piles else 0 for seat in range(len(hands))]

    def hand(self, seat: int) -> tuple[Card, ...]:
        return () if self.is_picking else self.deal.view(seat).hand

    def suggestion(self, bot: str) -> str:
        if self.is_picking:
            return min(self.piles, key=self.piles.__getitem__)
        # On a copy, as it borrows the deal's chance for a moment.
        return str(self.deal.copy().suggest(bot))

    def then(self, *moves: str) -> "Position":
        """Raises `IllegalError`."""
        if not moves:
            return self
        if self.is_picking:
            return self._pick(moves[0]).then(*moves[1:])
        deal = self.deal.copy()
        for move in moves:
            if move not in MOVES:
                raise engine.IllegalError("That is not a move. Send one of the legal moves.")
            deal.play(MOVES[move])
        return Position(self.opening, self.moves + moves, deal)

    def _pick(self, move: str) -> "Position":
        if move not in self.piles:
            raise engine.IllegalError("Pick one of the piles that are left.")
        picked = Position(self.opening, (*self.moves, move), self.deal)
        if picked.is_picking:
            return picked
        (last,) = self.piles.keys() - {move}
        piles, opening = self._piles_by_seat([*picked.moves, last]), self.opening
        deal = engine.Deal.from_hands(
            [self.deal.hands[piles[seat]] for seat in range(opening.seats)],
            opening.rules,
            dealer=opening.dealer,
            opener=next(seat for seat in piles if piles[seat] == self.deal.view(0).leader),
            seed=opening.seed,
        )
        return Position(opening, picked.moves, deal)

    def _piles_by_seat(self, picks: Sequence[str]) -> dict[int, int]:
        return {
            self.opening.picking_order[place]: int(move.removeprefix(_PICK))
            for place, move in enumerate(picks)
        }


def position_after(opening: DealSetup, moves: tuple[str, ...]) -> Position:
    """From the last one that this process saw, where it can."""
    seen = _last_seen(opening)
    known = next((each for each in seen if each.moves == moves[: len(each.moves)]), None)
    known = known or _as_dealt(opening)
    position = known.then(*moves[len(known.moves) :])
    seen[:] = [position]
    return position


@lru_cache(maxsize=1024)
def _last_seen(opening: DealSetup) -> list[Position]:
    return []


def _as_dealt(opening: DealSetup) -> Position:
    engine_semaphore.load_the_engine()
    from engine.replaying import before_each_move

    seed, rules, seats, dealer, *_ = opening
    if opening.is_lesson:
        deal = lesson.deal(rules)
    elif opening.prelude:
        moments = before_each_move(Record.from_json(opening.prelude), seed=seed)
        deal = next(islice(moments, opening.prelude_moves, None))
    else:
        deal = engine.Deal.shuffled(seats, rules, dealer=dealer, seed=seed)
    return Position(opening, (), deal)
