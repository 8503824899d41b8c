"""What every phone at a night sees alike, worked out once for each version of its topics.

Phones differ in language, so nothing here keeps words or names, except by language.
"""

from collections import Counter
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404

from league.models import Night, Report, Round, Seat, Table
from league.models.results import ReportQuerySet
from league.nights import hall
from league.nights.hall import CurrentSeating, Hall, TableState
from league.nights.knockout import stages
from league.realtime import topics
from league.realtime.topics import Versions
from league.results import reports


class NightResults(Hall):
    @cached_property
    def waiting(self) -> list[Report]:
        return _waiting(Report.objects.at(self.night))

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
        self._results_topics, any_change = [topics.in_night(night)], topics.in_league(league)
        self.versions = topics.versions(
            [*self._whole, *self._results_topics, any_change, *map(topics.at_table, tables)]
        )
        self._fixed = _fixed(night, *self.of_places.values())
        self.seating, self.tables = self._fixed.seating, self._fixed.tables
        self.night = self.seating.night
        if self.night.finals_of_id and self.night.is_closed:
            # Who won it also depends on the season's other nights.
            self._results_topics.append(any_change)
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
        return self._only(self._whole[0], *self._results_topics)

    def of_table(self, table: Table) -> Versions:
        return self._only(*self._whole, topics.at_table(table.pk))

    @cached_property
    def results(self) -> NightResults:
        return _results(self.seating, *self._only(*self._results_topics).values())

    def at(self, table: Table) -> TableSnapshot:
        return _at_table(self._fixed, table, self.versions[topics.at_table(table.pk)])

    def context(self) -> dict[str, Any]:
        """What the templates of every live page read."""
        return {
            "league": self.night.league,
            "night": self.night,
            "places": self.seating,
            "hall": self.results,
            "moment": self,
        }

    def _only(self, *names: str) -> Versions:
        return {name: self.versions[name] for name in names}


class _Fixed:
    """What no result changes."""

    def __init__(self, night: Night) -> None:
        self.seating = CurrentSeating.of(night)
        self.tables = night.tables.in_bulk()
        # Not in a knockout, where no stage starts until the last has been played out.
        number = self.seating.round.number - 1 if self.seating.round else 0
        self.round_before = night.rounds.filter(number=number, deals_a_table=None).first()
        seats_before = self.round_before.seats.all() if self.round_before else Seat.objects.none()
        self.tables_used_before = set(seats_before.values_list("table", flat=True))


@lru_cache(maxsize=16)
def _fixed(night: int, *versions: str) -> _Fixed:
    return _Fixed(get_object_or_404(Night.objects.select_related("league"), pk=night))


@lru_cache(maxsize=16)
def _results(seating: CurrentSeating, *versions: str) -> NightResults:
    return NightResults(seating)


@lru_cache(maxsize=512)
def _at_table(fixed: _Fixed, table: Table, version: str) -> TableSnapshot:
    seating, state = fixed.seating, None
    in_use = [each for each in seating.tables if each.table == table]
    if in_use and seating.round and not seating.night.is_closed:
        (state,) = hall.states(seating.round, in_use)
    return TableSnapshot(
        table,
        state,
        round_before=fixed.round_before if table.pk in fixed.tables_used_before else None,
        undoers=reports.undoers([table.pk]),
        waiting=_waiting(Report.objects.filter(table=table)),
        losses=seating.losses_of(state.seated if state else []),
    )


def _waiting(taps: ReportQuerySet) -> list[Report]:
    """Those that wait for an answer, loaded with all that their questions show."""
    return list(taps.waiting().prefetch_related("table__night", "round", "loser", "deal__loser"))
