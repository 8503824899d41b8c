"""Where one player is at a night that is under way."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from league.models import League, Night, Player, Seat, Table
from league.nights import selectors
from league.nights.night_state import CurrentSeating


def night_of(player: Player) -> Night | None:
    """The night under way that this player attends or, failing that, the league's latest."""
    nights = list(selectors.nights_under_way(player.league))
    if len(nights) > 1:
        nights.sort(key=lambda night: not night.present().filter(pk=player.pk).exists())
    return nights[0] if nights else None


def latest_night(league: League) -> Night | None:
    """The latest night that had tables. A phone may still hold a waiting tap from it."""
    return league.nights.exclude(status=Night.Status.PLANNED).filter(is_for_a_room=False).first()


@dataclass(frozen=True)
class PlayerLocation:
    player: Player
    seating: CurrentSeating
    table: Table | None
    # The player who plays just before them, if the seats are known.
    after: Player | None

    @classmethod
    def of(cls, player: Player, seating: CurrentSeating) -> Self:
        sitting = seating.seating_of(player)
        if not (sitting and seating.round):
            return cls(player, seating, None, None)
        before = sitting.seated[sitting.seated.index(player) - 1]
        is_known = seating.round.seats_known and before != player
        return cls(player, seating, sitting.table, before if is_known else None)

    @property
    def is_sitting_out(self) -> bool:
        return self.player in self.seating.sitting_out

    @cached_property
    def is_knocked_out(self) -> bool:
        out = self.seating.night.attendances.filter(out_after__isnull=False)
        return out.filter(player=self.player).exists()

    @property
    def is_there(self) -> bool:
        return bool(self.table) or self.is_sitting_out or self.is_knocked_out

    @property
    def seat_before(self) -> Seat | None:
        """Their seat in the previous round, whose last deal they may still be playing."""
        round = self.seating.round
        if round is None or round.deals_a_table:
            return None
        seats = self.player.seats.filter(round__night=round.night_id, table__isnull=False)
        return seats.filter(round__number=round.number - 1).select_related("table", "round").first()
