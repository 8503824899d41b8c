"""Deals as numpy arrays, so that a hundred thousand can be counted in milliseconds."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property
from math import inf, lcm
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rules import MAX_PLAYERS
from league.standings.ranking import Form

Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

UNDATED = 0
DEALS_OF_FORM = 5
# Every table size divides this, so expected losses add up exactly as whole numbers of units.
UNITS_A_LOSS = lcm(*range(1, MAX_PLAYERS + 1))


class Totals(NamedTuple):
    deals: int = 0
    losses: int = 0
    expected_units: int = 0


class DealFilter(NamedTuple):
    """A filter on deals other than by date. Each field is named after one of `Deal`."""

    size: int | None = None
    is_online: bool | None = None

    @property
    def conditions(self) -> dict[str, int]:
        return {name: value for name, value in self._asdict().items() if value is not None}


@dataclass(frozen=True, eq=False)
class DealArrays:
    """One element for each hand, in the order of play with undated deals first.

    A deal's hands are adjacent. Whatever is computed from the arrays is cached on the instance.
    """

    day: Integers
    deal: Integers
    size: Integers
    player: Integers
    lost: Mask
    is_online: Mask
    # Its id, or 0 for a deal that has only a date.
    night: Integers

    @classmethod
    def from_deals(
        cls,
        days: Integers,
        ids: Integers,
        sizes: Integers,
        losers: Integers,
        players: Integers,
        online: Integers,
        nights: Integers,
    ) -> Self:
        """Build from one element for each deal. `players` lists each deal's players in turn."""
        day, deal, size, loser, night = (
            np.repeat(column, sizes) for column in (days, ids, sizes, losers, nights)
        )
        return cls(day, deal, size, players, players == loser, np.repeat(online > 0, sizes), night)

    def then(self, later: Self) -> Self:
        return type(self)(*map(np.concatenate, zip(self._columns, later._columns, strict=True)))

    def where(self, keep: Mask | Integers | slice) -> Self:
        return type(self)(*(column[keep] for column in self._columns))

    def filtered(self, deal_filter: DealFilter) -> Self:
        tests = [getattr(self, name) == value for name, value in deal_filter.conditions.items()]
        return self.where(np.logical_and.reduce(tests)) if tests else self

    def between(self, first: date, last: date) -> Self:
        return self.where(
            slice(*np.searchsorted(self.day, [first.toordinal(), last.toordinal() + 1]))
        )

    @cached_property
    def days(self) -> list[date]:
        is_first = np.diff(self.day, prepend=UNDATED) > 0
        return [date.fromordinal(day) for day in self.day[is_first].tolist()]

    @cached_property
    def dates_played(self) -> dict[int, float]:
        """On how many dates each played. It is infinite for anyone with undated deals."""
        days = {pk: self.day[hands] for pk, hands in self._hand_indices.items()}
        return {
            pk: inf if each[0] == UNDATED else len(starts_of_runs(each))
            for pk, each in days.items()
        }

    @cached_property
    def nights_played(self) -> dict[int, int]:
        return {
            pk: len(starts_of_runs(self.day[hands], self.night[hands]))
            for pk, hands in self._hand_indices.items()
        }

    @cached_property
    def totals(self) -> dict[int, Totals]:
        deals, losses, units = (
            np.bincount(self.player, weights).astype(np.int64)
            for weights in (None, self.lost, UNITS_A_LOSS // self.size)
        )
        played = np.flatnonzero(deals)
        figures = (column[played].tolist() for column in (deals, losses, units))
        return dict(zip(played.tolist(), map(Totals, *figures), strict=True))

    @cached_property
    def forms(self) -> dict[int, Form]:
        """Each player's recent form, from dated deals only, since the others have no order."""
        dated = {pk: hands[self.day[hands] != UNDATED] for pk, hands in self._hand_indices.items()}
        return {pk: _form(self.lost[hands]) for pk, hands in dated.items() if len(hands)}

    def of_player(self, player_id: int) -> Self:
        return self.where(self._hand_indices.get(player_id, slice(0)))

    @cached_property
    def _hand_indices(self) -> dict[int, Integers]:
        """The indices of each player's hands."""
        deals = np.bincount(self.player)
        # Numbering the players in sixteen bits gets numpy's radix sort.
        numbers = np.cumsum(deals > 0).astype(np.uint16)[self.player]
        groups = np.split(np.argsort(numbers, kind="stable"), np.cumsum(deals[deals > 0]))
        return dict(zip(np.flatnonzero(deals).tolist(), groups, strict=False))

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.day, self.deal, self.size, self.player, self.lost, self.is_online, self.night


NOTHING = DealArrays.from_deals(*np.zeros((7, 0), np.int64))


def starts_of_runs(*columns: Integers | Mask) -> Integers:
    """Where each run of equal rows begins."""
    is_new = np.ones(len(columns[0]), np.bool_)
    is_new[1:] = np.logical_or.reduce([each[1:] != each[:-1] for each in columns])
    return np.flatnonzero(is_new)


def _form(lost: Mask) -> Form:
    starts = starts_of_runs(lost)
    lengths = np.diff(starts, append=len(lost))
    longest_escape = lengths[~lost[starts]].max(initial=0)
    return Form(tuple(lost[-DEALS_OF_FORM:].tolist()), int(lengths[-1]), int(longest_escape))
