"""Finding one more person a place, while everyone else stays where they are."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from league.seating.rounds import Seating
from league.seating.sizes import most_at_a_table
from league.seating.wishes import Wish, unmet_wishes


class Place(NamedTuple):
    """A table and a position at it, both counted from 0."""

    table: int
    position: int


def tables_with_free_seats(seating: Seating, chairs: int | None) -> list[int]:
    most = most_at_a_table(len(seating.in_use))
    return [index for index, row in seating.in_use.items() if len(row) < min(most, chairs or most)]


def best_place(
    seating: Seating, player: int, tables: Iterable[int], wishes: Sequence[Wish]
) -> Place | None:
    """The place that breaks the fewest wishes; of equals, at the emptiest table, and last there."""

    def drawbacks(place: Place) -> tuple[int, int]:
        broken = unmet_wishes(with_player(seating, player, place), wishes)
        return len(broken), len(seating.tables[place.table])

    places = (
        Place(table, position)
        for table in tables
        for position in range(len(seating.tables[table]), 0, -1)
    )
    return min(places, key=drawbacks, default=None)


def with_player(seating: Seating, player: int, place: Place | None) -> Seating:
    """Add a player to a seating. With no place, they sit out."""
    if place is None:
        return replace(seating, sitting_out=(*seating.sitting_out, player))
    tables, row = list(seating.tables), seating.tables[place.table]
    tables[place.table] = (*row[: place.position], player, *row[place.position :])
    return replace(seating, tables=tuple(tables))


def refitted(
    seating: Seating, players: Sequence[int], chairs: int | None, wishes: Sequence[Wish]
) -> Seating:
    """The same seating, less those who have gone and with those who have come."""
    here, seated = set(players), seating.everyone
    *tables, sitting_out = (
        tuple(player for player in group if player in here)
        for group in (*seating.tables, seating.sitting_out)
    )
    seating = Seating(tuple(tables), sitting_out)
    for player in players:
        if player not in seated:
            place = best_place(seating, player, tables_with_free_seats(seating, chairs), wishes)
            seating = with_player(seating, player, place)
    return seating
