"""The deals behind a standings table, split so that a new result recomputes only its own day."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property
from operator import add
from typing import Self

import numpy as np

from league.standings.deal_arrays import (
    DEALS_OF_FORM,
    UNDATED,
    UNITS_A_LOSS,
    DealArrays,
    Totals,
    starts_of_runs,
)
from league.standings.ranking import Form, Standing, Who


@dataclass(frozen=True, eq=False)
class History:
    # Everything before the last day. It is shared between requests, with what it has cached.
    past: DealArrays
    last_day: DealArrays

    @classmethod
    def of(cls, arrays: DealArrays) -> Self:
        """Split off the last day. Undated deals stay in the past."""
        last_day = max(arrays.day.max(initial=UNDATED), UNDATED + 1)
        start = np.searchsorted(arrays.day, last_day)
        return cls(arrays.where(slice(start)), arrays.where(slice(start, None)))

    @cached_property
    def whole(self) -> DealArrays:
        return self.past.then(self.last_day)

    @property
    def days(self) -> list[date]:
        return self.past.days + self.last_day.days

    @cached_property
    def nights(self) -> int:
        """Deals with a date but no night count as one night for each date."""
        day, night = self.whole.day, self.whole.night
        return int((day[starts_of_runs(day, night)] != UNDATED).sum())

    @cached_property
    def dates_played(self) -> dict[int, float]:
        before = self.past.dates_played
        return before | {pk: before.get(pk, 0) + 1 for pk in self.last_day.totals}

    def nights_played(self, player_id: int) -> int:
        parts = self.past.nights_played, self.last_day.nights_played
        return sum(each.get(player_id, 0) for each in parts)

    @cached_property
    def table_sizes(self) -> list[int]:
        before = np.flatnonzero(np.bincount(self.past.size))
        return sorted({*before.tolist(), *self.last_day.size.tolist()})

    @property
    def has_online_deals(self) -> bool:
        return bool(self.past.is_online.any() or self.last_day.is_online.any())

    @cached_property
    def totals(self) -> dict[int, Totals]:
        before = self.past.totals
        return before | {
            pk: Totals(*map(add, before.get(pk, Totals()), more))
            for pk, more in self.last_day.totals.items()
        }

    def without(self, deal_ids: Sequence[int]) -> Self:
        if not deal_ids:
            return self
        return self.of(self.whole.where(~np.isin(self.whole.deal, deal_ids)))

    def forms(self) -> dict[int, Form]:
        forms, day = dict(self.past.forms), self.last_day
        dated = day.day != UNDATED
        for pk, lost in zip(day.player[dated].tolist(), day.lost[dated].tolist(), strict=True):
            forms[pk] = _after(forms.get(pk), lost)
        return forms

    def deals_by_table_size(self, player_id: int) -> list[tuple[int, int, Fraction]]:
        """Each size, the player's deals at it, and their share of expected losses."""
        counts = np.bincount(self.of_player(player_id).size).tolist()
        return [(size, deals, Fraction(deals, size)) for size, deals in enumerate(counts) if deals]

    def days_of(self, player_id: int) -> list[date]:
        return self.of_player(player_id).days

    def losses_saved(self, player_id: int, days: Iterable[date]) -> list[float]:
        """Expected losses less real ones, from the start to the end of each day."""
        mine = self.of_player(player_id)
        running = np.cumsum(UNITS_A_LOSS // mine.size - UNITS_A_LOSS * mine.lost)
        played = np.searchsorted(mine.day, [day.toordinal() for day in days], side="right")
        return [int(running[deals - 1]) / UNITS_A_LOSS if deals else 0.0 for deals in played]

    def of_player(self, player_id: int) -> DealArrays:
        today = self.last_day.where(self.last_day.player == player_id)
        return self.past.of_player(player_id).then(today)


def unranked(totals: Mapping[int, Totals], people: Mapping[int, Who]) -> list[Standing[Who]]:
    return [
        Standing(people[pk], deals, losses, Fraction(units, UNITS_A_LOSS))
        for pk, (deals, losses, units) in totals.items()
        if pk in people
    ]


def _after(form: Form | None, lost: bool) -> Form:
    streak = form.streak + 1 if form and form.is_losing == lost else 1
    recent, longest = (form.recent, form.longest_escape) if form else ((), 0)
    return Form((*recent, lost)[-DEALS_OF_FORM:], streak, longest if lost else max(longest, streak))
