"""Where one player is at a night that is under way."""

from dataclasses import dataclass
from typing import Self

from league.models import League, Night, Player, Seat, Table
from league.nights import selectors
from league.nights.hall import CurrentSeating


def night_of(player: Player) -> Night | None:
    """Theirs or, if they are at none, the league's."""
    nights = list(selectors.nights_under_way(player.league))
    if len(nights) > 1:
        nights.sort(key=lambda night: not night.present().filter(pk=player.pk).exists())
    return nights[0] if nights else None


def latest_night(league: League) -> Night | None:
    """Of those that were played at tables. A phone may still have a tap from it."""
    return league.nights.exclude(status=Night.Status.PLANNED).filter(is_online=False).first()


@dataclass(frozen=True)
class PlayerLocation:
    player: Player
    places: CurrentSeating
    table: Table | None
    # Whom they play after, where the seats are known.
    after: Player | None

    @classmethod
    def of(cls, player: Player, places: CurrentSeating) -> Self:
        sitting = places.sitting_of(player)
        if not (sitting and places.round):
            return cls(player, places, None, None)
        before = sitting.seated[sitting.seated.index(player) - 1]
        is_known = places.round.seats_known and before != player
        return cls(player, places, sitting.table, before if is_known else None)

    @property
    def is_sitting_out(self) -> bool:
        return self.player in self.places.sitting_out

    @property
    def is_knocked_out(self) -> bool:
        out = self.places.night.attendances.filter(out_after__isnull=False)
        return out.filter(player=self.player).exists()

    @property
    def is_there(self) -> bool:
        return bool(self.table) or self.is_sitting_out or self.is_knocked_out

    @property
    def seat_before(self) -> Seat | None:
        """In the round before, whose last deal they may still be playing."""
        round = self.places.round
        if round is None or round.deals_a_table:
            return None
        seats = self.player.seats.filter(round__night=round.night_id, table__isnull=False)
        return seats.filter(round__number=round.number - 1).select_related("table", "round").first()
