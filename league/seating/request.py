"""Everything that the planner is told."""

from collections.abc import Sequence
from dataclasses import dataclass

from league.seating.limits import MAX_ROUNDS, SeatingError
from league.seating.rounds import Seating
from league.seating.sizes import table_sizes
from league.seating.wishes import Wish


@dataclass(frozen=True, kw_only=True)
class SeatingRequest:
    players: Sequence[int]
    tables: int
    rounds: int  # still to plan
    chairs: int | None = None  # at each table; by default, as many as the game allows
    played: Sequence[Seating] = ()  # tonight's rounds so far
    earlier: Sequence[Sequence[int]] = ()  # tables from the season's other nights
    wishes: Sequence[Wish] = ()
    ranking: Sequence[int] = ()  # best first, to seat by standings
    seed: int = 0

    def check(self) -> None:
        """Raise `SeatingError` unless this can be planned."""
        if len(set(self.players)) < len(self.players):
            raise SeatingError("A player is listed twice. List each player once.")
        table_sizes(len(self.players), self.tables, self.chairs)
        if not 0 <= self.rounds <= MAX_ROUNDS:
            raise SeatingError(
                f"{self.rounds} rounds cannot be planned. Plan up to {MAX_ROUNDS} at a time."
            )
        if self.ranking and not set(self.players).issubset(self.ranking):
            raise SeatingError("The ranking leaves someone out. Rank every player.")
