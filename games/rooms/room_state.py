"""A room with the moves of its latest deal: whose turn it is, and what they may do."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from engine import Action
from engine.compiled_parts import NEEDED_BY_BOT
from games.models import OnlineMove, Participant
from games.rooms import position as positions
from games.rooms.position import Position
from games.rooms.snapshot import RoomSnapshot


class StoredMove(NamedTuple):
    seat: int
    move: str
    by: str
    at: float


class AfterOffers(NamedTuple):
    position: Position
    # The seats whose offers are pending, in order.
    offered_seats: list[int]


@dataclass(frozen=True, eq=False)
class RoomState:
    """A snapshot, with the moves made so far in its latest deal."""

    snapshot: RoomSnapshot
    moves: tuple[StoredMove, ...]

    @property
    def ply(self) -> int:
        return len(self.moves)

    def is_before(self, other: "RoomState") -> bool:
        return (self.snapshot.room.revision, self.ply) < (other.snapshot.room.revision, other.ply)

    @cached_property
    def position(self) -> Position:
        return positions.position_after(
            self.snapshot.setup, tuple(each.move for each in self.moves)
        )

    @cached_property
    def after_offers(self) -> AfterOffers:
        """The position once every pending offer to take a hand has been declined.

        The engine offers a take to each seat in turn, but people are not asked. Their declines
        are stored only with the next real move, so until then any of them can still take.
        """
        position, offered_seats = self.position, []
        while Action.DECLINE in position.legal_moves:
            assert position.turn is not None
            participant = self.snapshot.lineup[position.turn]
            if participant.kind == Participant.Kind.PROGRAM and not participant.is_absent:
                break
            if _is_being_compiled(participant.bot):
                break
            if participant.bot and position.suggestion(participant.bot) == Action.TAKE:
                break
            offered_seats.append(position.turn)
            position = position.after(str(Action.DECLINE))
        return AfterOffers(position, offered_seats)

    @property
    def turn(self) -> int | None:
        is_dealt = self.snapshot.deal is not None and not self._is_called_off
        return self.after_offers.position.turn if is_dealt else None

    @property
    def waits_for_compiling(self) -> bool:
        """Whether the bot on turn searches, and has no machine code to do it with yet."""
        return self.turn is not None and _is_being_compiled(self.snapshot.lineup[self.turn].bot)

    @property
    def _is_called_off(self) -> bool:
        """A night's deal stops if the night is closed, or if its round ends before it begins."""
        night = self.snapshot.night
        if night is None:
            return False
        return night.is_closed or (not self.moves and self.snapshot.is_round_over)

    @property
    def waited_since(self) -> float:
        assert self.snapshot.deal
        night = self.snapshot.night
        unpaused = night.resumed_at.timestamp() if night and night.resumed_at else 0
        return max(self.snapshot.deal.resumed_at, unpaused, self.moves[-1].at if self.moves else 0)

    def legal_moves(self, seat: int | None) -> list[str]:
        if seat is None or self.turn is None:
            return []
        own_turn = self.after_offers.position.legal_moves if seat == self.turn else ()
        may_take = seat in self.after_offers.offered_seats
        return [*own_turn, str(Action.TAKE)] if may_take else list(own_turn)

    def stood_in_for(self) -> set[int]:
        return {each.seat for each in self.moves if each.by == OnlineMove.By.STAND_IN}

    def after(self, *new_moves: StoredMove) -> "RoomState":
        """The state after these further moves. Raises `IllegalError`."""
        positions.position_after(
            self.snapshot.setup, (*self.position.moves, *(each.move for each in new_moves))
        )
        return RoomState(self.snapshot, self.moves + new_moves)


def _is_being_compiled(bot: str) -> bool:
    return bot in NEEDED_BY_BOT and NEEDED_BY_BOT[bot].is_being_compiled
