"""What every phone at a night sees alike, worked out once for each version of its topics.

Phones differ in language, so nothing here keeps words or names, except by language.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from uuid import UUID

from django.db.models import prefetch_related_objects
from django.shortcuts import get_object_or_404

from league.models import Night, Report, Round, Table
from league.nights import hall
from league.nights.hall import CurrentSeating, Hall, TableState
from league.nights.knockout import stages
from league.realtime import topics
from league.realtime.topics import Versions
from league.results import duplicate_taps, reports


class NightResults(Hall):
    @cached_property
    def waiting(self) -> list[Report]:
        return _with_what_they_show(list(Report.objects.waiting().at(self.night)))

    @cached_property
    def is_final(self) -> bool:
        return self.night.is_closed and not (
            self.waiting or stages.elimination_conflict(self.night)
        )


@dataclass(frozen=True)
class TableSnapshot:
    table: Table
    # None while nobody plays there.
    state: TableState | None
    # Until its first deal of a new round, a table may still be finishing one of this.
    round_before: Round | None
    undoers: dict[int, set[UUID]]
    waiting: list[Report]
    # At any table, by the ids of those who sit here.
    losses: Counter[int]


class NightSnapshot:
    """A night, as of one reading of its versions."""

    def __init__(self, *, league: int, night: int, tables: Collection[int] = ()) -> None:
        self._whole = [topics.whole_league(league), topics.whole_night(night)]
        self._results, any_change = [topics.in_night(night)], topics.in_league(league)
        self.versions = topics.versions(
            [*self._whole, *self._results, any_change, *map(topics.at_table, tables)]
        )
        self._fixed = _fixed(night, *self.of_places.values())
        self.places, self.tables = self._fixed.places, self._fixed.tables
        self.night = self.places.night
        if self.night.finals_of_id and self.night.is_closed:
            # Who won it also depends on the season's other nights.
            self._results.append(any_change)
        else:
            del self.versions[any_change]
        # For the phones that share this reading, by language, query and whether on a personal link.
        self.rendered: dict[tuple[str, str, bool], str] = {}

    def with_tables(self, tables: Collection[int]) -> "NightSnapshot":
        """Their versions are read later than the seats, so a page may be told once too often."""
        wider = copy(self)
        wider.versions = self.versions | topics.versions([*map(topics.at_table, tables)])
        return wider

    @property
    def of_places(self) -> Versions:
        return self._only(*self._whole)

    @property
    def of_results(self) -> Versions:
        return self._only(self._whole[0], *self._results)

    def of_table(self, table: Table) -> Versions:
        return self._only(*self._whole, topics.at_table(table.pk))

    @cached_property
    def tonight(self) -> NightResults:
        return _tonight(self.places, *self._only(*self._results).values())

    def at(self, table: Table) -> TableSnapshot:
        return _at_table(self._fixed, table, self.versions[topics.at_table(table.pk)])

    def _only(self, *names: str) -> Versions:
        return {name: self.versions[name] for name in names}


class _Fixed:
    """What no result changes."""

    def __init__(self, night: Night) -> None:
        self.places = CurrentSeating.of(night)
        self.tables = night.tables.in_bulk()
        # Not in a knockout, where no stage starts until the last has been played out.
        number = self.places.round.number - 1 if self.places.round else 0
        self._before = night.rounds.filter(number=number, deals_a_table=None).first()
        seats_before = self._before.seats.values_list("table", flat=True) if self._before else ()
        self._used_before = set(seats_before)

    def at(self, tables: Sequence[Table]) -> list[TableSnapshot]:
        ids, round = {table.pk for table in tables}, self.places.round
        states = {}
        if round and not self.places.night.is_closed:
            in_use = [each for each in self.places.tables if each.table.pk in ids]
            states = {state.table: state for state in hall.states(round, in_use)}
        seated = [player.pk for state in states.values() for player in state.seated]
        losses, undoers = self.places.losses_of(seated), reports.undoers(ids)
        waiting = _with_what_they_show(duplicate_taps.waiting_at(ids))
        return [
            TableSnapshot(
                table,
                states.get(table),
                self._before if table.pk in self._used_before else None,
                undoers,
                [report for report in waiting if report.table_id == table.pk],
                losses,
            )
            for table in tables
        ]


@lru_cache(maxsize=16)
def _fixed(night: int, *versions: str) -> _Fixed:
    return _Fixed(get_object_or_404(Night.objects.select_related("league"), pk=night))


@lru_cache(maxsize=16)
def _tonight(places: CurrentSeating, *versions: str) -> NightResults:
    return NightResults(places)


@lru_cache(maxsize=512)
def _at_table(fixed: _Fixed, table: Table, version: str) -> TableSnapshot:
    return fixed.at([table])[0]


def _with_what_they_show(waiting: list[Report]) -> list[Report]:
    prefetch_related_objects(waiting, "table__night", "round", "loser", "deal__loser")
    return waiting
