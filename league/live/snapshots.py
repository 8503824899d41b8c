"""Cached state of a night, shared by all its live pages and keyed by the versions of its topics.

Visitors use different languages, so translated text is cached only together with its language.
"""

from collections import Counter
from collections.abc import Collection
from copy import copy
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.shortcuts import get_object_or_404

from league.models import Night, Report, Round, Seat, Table
from league.models.results import ReportQuerySet
from league.nights import night_state
from league.nights.night_state import CurrentSeating, NightState, TableState
from league.realtime import topics
from league.realtime.topics import Versions
from league.results import reports


class NightResults(NightState):
    @cached_property
    def waiting(self) -> list[Report]:
        return _waiting(Report.objects.at(self.night))


@dataclass(frozen=True)
class TableSnapshot:
    table: Table
    # None while nobody plays there.
    state: TableState | None
    # The previous round, if the table was used in it. Its last deal may still be being played.
    round_before: Round | None
    undo_rights: reports.UndoRights
    waiting: list[Report]
    # Tonight's losses at any table, by the ids of the players who sit here.
    losses: Counter[int]


class NightSnapshot:
    """A night's state as of one reading of its topics' versions. Its parts are loaded lazily."""

    def __init__(self, *, league: int, night: int, tables: Collection[int] = ()) -> None:
        self._seating_topics = [topics.whole_league(league), topics.whole_night(night)]
        self._results_topics, any_change = [topics.in_night(night)], topics.in_league(league)
        names = [*self._seating_topics, *self._results_topics, any_change]
        self.versions = topics.versions([*names, *map(topics.at_table, tables)])
        self._layout = _layout(night, *self.seating_versions.values())
        self.seating, self.tables = self._layout.seating, self._layout.tables
        self.night = self.seating.night
        if self.night.finals_of_id and self.night.is_closed:
            # The winner of a season's finals also depends on the season's other nights.
            self._results_topics.append(any_change)
        else:
            del self.versions[any_change]
        # Rendered buttons, by language, time zone, query string and whether they are personal.
        self.rendered: dict[tuple[str, str, str, bool], str] = {}

    def with_tables(self, tables: Collection[int]) -> "NightSnapshot":
        """A copy with these tables' versions too. Being newer, they may cause an extra refresh."""
        wider = copy(self)
        wider.versions = self.versions | topics.versions([*map(topics.at_table, tables)])
        return wider

    @property
    def seating_versions(self) -> Versions:
        return self._versions_of(*self._seating_topics)

    @property
    def results_versions(self) -> Versions:
        return self._versions_of(self._seating_topics[0], *self._results_topics)

    def of_table(self, table: Table) -> Versions:
        return self._versions_of(*self._seating_topics, topics.at_table(table.pk))

    @cached_property
    def results(self) -> NightResults:
        return _results(self.seating, *self._versions_of(*self._results_topics).values())

    def at(self, table: Table) -> TableSnapshot:
        return _table_snapshot(self._layout, table, self.versions[topics.at_table(table.pk)])

    def context(self) -> dict[str, Any]:
        """What the templates of every live page read."""
        return {
            "league": self.night.league,
            "night": self.night,
            "seating": self.seating,
            "results": self.results,
            "snapshot": self,
        }

    def _versions_of(self, *names: str) -> Versions:
        return {name: self.versions[name] for name in names}


class _NightLayout:
    """A night's tables and seats, which recording a result does not change."""

    def __init__(self, night: Night) -> None:
        self.seating = CurrentSeating.of(night)
        self.tables = night.tables.in_bulk()
        # A knockout has none, because a stage starts only when the one before has finished.
        number = self.seating.round.number - 1 if self.seating.round else 0
        self.round_before = night.rounds.filter(number=number, deals_a_table=None).first()
        seats_before = self.round_before.seats.all() if self.round_before else Seat.objects.none()
        self.tables_used_before = set(seats_before.values_list("table", flat=True))


@lru_cache(maxsize=16)
def _layout(night: int, *versions: str) -> _NightLayout:
    return _NightLayout(get_object_or_404(Night.objects.select_related("league"), pk=night))


@lru_cache(maxsize=16)
def _results(seating: CurrentSeating, *versions: str) -> NightResults:
    return NightResults(seating)


@lru_cache(maxsize=512)
def _table_snapshot(layout: _NightLayout, table: Table, version: str) -> TableSnapshot:
    seating, state = layout.seating, None
    in_use = [each for each in seating.tables if each.table == table]
    if in_use and seating.round and not seating.night.is_closed:
        (state,) = night_state.states(seating.round, in_use)
    return TableSnapshot(
        table,
        state,
        round_before=layout.round_before if table.pk in layout.tables_used_before else None,
        undo_rights=reports.undo_rights(table),
        waiting=_waiting(Report.objects.filter(table=table)),
        losses=seating.losses_of(state.seated if state else []),
    )


def _waiting(taps: ReportQuerySet) -> list[Report]:
    """Those that wait for an answer, loaded with all that their questions show."""
    return list(taps.waiting().prefetch_related("table__night", "round", "loser", "deal__loser"))
