"""Reading and writing who sits where in one round."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Exists, OuterRef, Q, QuerySet

from league.models import Deal, Night, Player, Round, Seat, Table, Wish
from league.seating import Seating, unmet_wishes


def by_table(round: Round) -> dict[Table, list[Seat]]:
    seats: dict[Table, list[Seat]] = defaultdict(list)
    for seat in round.seats.select_related("player", "table"):
        if seat.table:
            seats[seat.table].append(seat)
    return dict(sorted(seats.items(), key=lambda item: item[0].number))


def in_play(round: Round, table: Table) -> list[Player]:
    """The players of the deal under way, in the order of play."""
    seats = round.seats.filter(~is_waiting(), table=table)
    return [seat.player for seat in seats.select_related("player")]


def waiting(round: Round) -> QuerySet[Seat]:
    """Those who sat down during the deal under way, and join at the next."""
    return round.seats.filter(is_waiting())


def is_waiting() -> Q:
    later_deal = Deal.objects.counted().filter(
        table=OuterRef("table"), number__gt=OuterRef("arrived_after")
    )
    return Q(~Exists(later_deal), arrived_after__isnull=False)


def read(round: Round) -> Seating:
    """A table that is not in use is empty, so that each keeps its number."""
    seats: dict[int | None, list[int]] = defaultdict(list)
    for number, player in round.seats.values_list("table__number", "player"):
        seats[number].append(player)
    sitting_out = tuple(seats.pop(None, ()))
    numbers = range(1, max(filter(None, seats), default=0) + 1)
    return Seating(tuple(tuple(seats[number]) for number in numbers), sitting_out)


def write(round: Round, seating: Seating) -> None:
    round.seats.all().delete()
    seats = [Seat(round=round, player_id=player) for player in seating.sitting_out]
    for number, players in enumerate(seating.tables, 1):
        if players:
            table, _ = round.night.tables.get_or_create(number=number)
            seats += (
                Seat(round=round, table=table, player_id=player, position=position)
                for position, player in enumerate(players)
            )
    Seat.objects.bulk_create(seats)


def wishes_of(night: Night) -> list[Wish]:
    return list(night.wishes.select_related("player", "other"))


def unmet(seating: Seating, wishes: Iterable[Wish]) -> list[Wish]:
    by_meaning = {wish.for_planner(): wish for wish in wishes}
    return [by_meaning[wish] for wish in unmet_wishes(seating, list(by_meaning))]
