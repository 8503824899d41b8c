"""Who leads a table of standings, and how far the others are from first place and the finals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, takewhile
from operator import attrgetter

from league.common.i18n import say_n
from league.models import Player
from league.standings import Standing, figures, season_finals
from league.standings.selection import Selection
from league.standings.who_won import PODIUM_PLACES, Group


@dataclass(frozen=True)
class Race:
    filters: Selection

    @cached_property
    def top_three(self) -> list[Group]:
        rows = self.filters.board.rows
        best = takewhile(lambda row: row.rank and row.rank <= PODIUM_PLACES, rows)
        return [Group(rank, list(level)) for rank, level in groupby(best, attrgetter("rank"))]

    @cached_property
    def finalists(self) -> Sequence[Player]:
        """Nobody, unless all the deals of a season are chosen."""
        season = self.filters.season
        return season_finals.above_the_cut(season) if season and self.filters.outcome else ()

    @property
    def runner_up_gap(self) -> str:
        """How far the second player is behind the first, if each is alone in that place."""
        if [len(group.rows) for group in self.top_three[:2]] != [1, 1]:
            return ""
        first, second = (group.rows[0] for group in self.top_three[:2])
        if not (losses := self.behind_the_leader(second)):
            return ""
        return say_n(
            "{name} is {count} loss behind {leader}.",
            "{name} is {count} losses behind {leader}.",
            losses,
            name=second.who.short_label,
            leader=first.who.short_label,
        )

    def behind_the_leader(self, row: Standing[Player]) -> int:
        """In losses. A knockout has no such gap, since it goes by how far each got."""
        night = self.filters.night
        if not row.rank or (night and night.is_knockout):
            return 0
        return figures.losses_behind(row, self.top_three[0].rows[0], self.filters.league.ranking)

    def behind_the_cut(self, row: Standing[Player]) -> int:
        """In losses, for a player who could still reach the finals."""
        if not (self._last_finalist and row.rank and season_finals.can_play(row.who)):
            return 0
        return figures.losses_behind(row, self._last_finalist, self.filters.league.ranking)

    def gaps_to_the_cut(self, me: Player | None) -> dict[Player, int]:
        """Those of the players who are nearest to the finals, and the reader's own."""
        rows = self.filters.board.rows if self._last_finalist else []
        nearest = next((row.rank for row in rows if self.behind_the_cut(row)), 0)
        shown = (row for row in rows if row.rank == nearest or row.who == me)
        return {row.who: gap for row in shown if (gap := self.behind_the_cut(row))}

    @cached_property
    def _last_finalist(self) -> Standing[Player] | None:
        """None once the finals have begun, when the standings no longer choose their players."""
        season = self.filters.season
        if not (season and self.finalists) or season_finals.took_part(season):
            return None
        return self.filters.board.row_of(self.finalists[-1])
