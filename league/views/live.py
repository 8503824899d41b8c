"""What every phone at a night sees alike, worked out once for each version of the night.

A single result makes every phone in the room fetch its page within two seconds.
"""

from functools import cached_property, lru_cache
from hashlib import sha256
from threading import Lock
from time import time
from typing import NamedTuple
from uuid import UUID

from django.db import connection
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string

from league.models import Night, Report, Round, Table
from league.services import reports, room

_MOST_TABLES_SERVED_AT_ONCE = 8
_SECONDS_A_POLL = 2
_TURNS = 4

_one_at_a_time = Lock()


class Live:
    def __init__(self, night: Night) -> None:
        # Versions are read before what they stand for, so a page is never older than it says.
        self.night, self.tables = night, {table.token: table for table in night.tables.all()}
        self.room = room.of(night)
        self.undoers = reports.undoers(night)
        waiting = Report.objects.waiting().filter(table__night=night)
        self.waiting = list(waiting.select_related("table__night", "round", "loser", "deal__loser"))
        context = {"league": night.league, "night": night, "room": self.room}
        self.standings = render_to_string("league/_tonight.html", context)

    @cached_property
    def seating_id(self) -> str:
        """Changes with anything that the drawing of the seating shows."""
        groups = [(state.table.number, state.seated) for state in self.room.tables]
        groups.append((0, self.room.sitting_out))
        shown = [
            (n, [(each.name, each.nickname, each.hue) for each in group]) for n, group in groups
        ]
        return sha256(repr((self.night.house_rules, shown)).encode()).hexdigest()[:16]

    @property
    def seating_on_show(self) -> str | None:
        return self.seating_id if self.room.tables and not self.night.is_closed else None

    def round_before(self, round: Round, table: Table) -> Round | None:
        """Not in a knockout, where no stage starts until the last has been played out."""
        return self._used_in.get((round.number - 1, table.pk))

    @cached_property
    def _used_in(self) -> dict[tuple[int, int], Round]:
        current = self.room.round.number if self.room.round else 0
        earlier = self.night.rounds.filter(number=current - 1, deals_a_table=None).first()
        if earlier is None:
            return {}
        return {
            (earlier.number, pk): earlier for pk in earlier.seats.values_list("table", flat=True)
        }


def of(night: Night) -> Live:
    return at_least(night.pk, night.version, night.league.history)


class Versions(NamedTuple):
    """How far a table and its night have got."""

    night_id: int
    history: UUID
    night: int
    table: int
    table_number: int
    tables: int

    @property
    def is_its_turn(self) -> bool:
        """For news of other tables. In a crowd the standings are long, and change all the time."""
        turn = int(time() / _SECONDS_A_POLL) + self.table_number
        return self.tables <= _MOST_TABLES_SERVED_AT_ONCE or turn % _TURNS == 0


def versions_at(table_token: str) -> Versions:
    """In SQL, as building the query would be half the cost of a poll."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT n.id, l.history, n.version, t.version, t.number,"
            " (SELECT COUNT(*) FROM league_table WHERE night_id = n.id) FROM league_table t"
            " JOIN league_night n ON n.id = t.night_id"
            " JOIN league_league l ON l.id = n.league_id WHERE t.token = %s",
            [table_token],
        )
        if (row := cursor.fetchone()) is None:
            raise Http404
    return Versions(row[0], UUID(str(row[1])), *row[2:])


def at_least(night_id: int, version: int, history: UUID) -> Live:
    """As of this version of the night, or a later one."""
    # Requests that arrive together wait for the first one's work, rather than repeat it.
    with _one_at_a_time:
        latest = _latest(night_id, history)
        if not latest or latest[0].night.version < version:
            latest[:] = [
                Live(get_object_or_404(Night.objects.select_related("league"), pk=night_id))
            ]
        return latest[0]


@lru_cache(maxsize=16)
def _latest(night_id: int, history: UUID) -> list[Live]:
    return []
