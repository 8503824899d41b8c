"""Many deals as a few arrays, so that a hundred thousand are counted in a blink."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from functools import cached_property
from math import lcm
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rules import MAX_PLAYERS
from league.standings.ranking import Form, Standing, Who

Integers: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]

UNDATED = 0
DEALS_OF_FORM = 5
# Every table size divides this, so expected losses add up exactly as whole numbers of parts.
_PARTS = lcm(*range(1, MAX_PLAYERS + 1))


@dataclass(frozen=True, eq=False)
class Ledger:
    """One item a hand, in the order played, undated deals first. A deal's hands lie together."""

    day: Integers
    deal: Integers
    size: Integers
    player: Integers
    lost: Mask

    @classmethod
    def from_deals(
        cls, days: Integers, ids: Integers, sizes: Integers, losers: Integers, players: Integers
    ) -> Self:
        """In the order played. `players` lists each deal's players in turn."""
        day, deal, size, loser = (np.repeat(column, sizes) for column in (days, ids, sizes, losers))
        return cls(day, deal, size, players, players == loser)

    def with_days_replaced(self, days: Sequence[int], as_they_are_now: Self) -> Self:
        others = self.where(~np.isin(self.day, days))
        pairs = zip(others._columns, as_they_are_now._columns, strict=True)
        joined = type(self)(*map(np.concatenate, pairs))
        return joined.where(np.argsort(joined.day, kind="stable"))

    def where(self, keep: Mask | Integers | slice) -> Self:
        """`keep` must hold or drop each deal whole."""
        return type(self)(*(column[keep] for column in self._columns))

    def between(self, first: date, last: date) -> Self:
        return self.where(
            slice(*np.searchsorted(self.day, [first.toordinal(), last.toordinal() + 1]))
        )

    def before_last_day(self) -> Self:
        return self.where(slice(np.searchsorted(self.day, self.day.max(initial=UNDATED))))

    @cached_property
    def days(self) -> list[date]:
        is_first = np.diff(self.day, prepend=UNDATED) > 0
        return [date.fromordinal(day) for day in self.day[is_first].tolist()]

    @property
    def player_ids(self) -> list[int]:
        return [int(pk) for pk in np.flatnonzero(np.bincount(self.player))]

    @cached_property
    def table_sizes(self) -> list[int]:
        return [int(size) for size in np.flatnonzero(np.bincount(self.size))]

    def standings(self, people: Mapping[int, Who]) -> list[Standing[Who]]:
        """Unranked, for each of `people` who played."""
        deals, losses, parts = (
            np.bincount(self.player, weights) for weights in (None, self.lost, _PARTS // self.size)
        )
        return [
            Standing(people[pk], int(deals[pk]), int(losses[pk]), Fraction(int(parts[pk]), _PARTS))
            for pk in np.flatnonzero(deals).tolist()
            if pk in people
        ]

    def forms(self) -> dict[int, Form]:
        """From dated deals only: when the others were played is not known."""
        dated = self.between(date.min, date.max)
        deals = np.bincount(dated.player)
        # Numbering the players in sixteen bits gets numpy's radix sort.
        numbers = np.cumsum(deals > 0).astype(np.uint16)[dated.player]
        by_player = dated.lost[np.argsort(numbers, kind="stable")]
        histories = np.split(by_player, np.cumsum(deals[deals > 0]))
        return {
            int(pk): _form(each) for pk, each in zip(np.flatnonzero(deals), histories, strict=False)
        }

    def deals_by_table_size(self, player_id: int) -> list[tuple[int, int, Fraction]]:
        """Each size, the player's deals at it, and their share of expected losses."""
        counts = np.bincount(self.size[self.player == player_id]).tolist()
        return [(size, deals, Fraction(deals, size)) for size, deals in enumerate(counts) if deals]

    def losses_saved(self, player_id: int, days: Iterable[date]) -> list[float]:
        """Expected losses less real ones, from the start to the end of each day."""
        mine = np.flatnonzero(self.player == player_id)
        running = np.cumsum(_PARTS // self.size[mine] - _PARTS * self.lost[mine])
        played = np.searchsorted(self.day[mine], [day.toordinal() for day in days], side="right")
        return [int(running[deals - 1]) / _PARTS if deals else 0.0 for deals in played]

    @property
    def _columns(self) -> tuple[Any, ...]:
        return self.day, self.deal, self.size, self.player, self.lost


def _form(lost: Mask) -> Form:
    starts = np.flatnonzero(np.diff(lost, prepend=~lost[0]))
    lengths = np.diff(starts, append=len(lost))
    longest_escape = lengths[~lost[starts]].max(initial=0)
    return Form(tuple(lost[-DEALS_OF_FORM:].tolist()), int(lengths[-1]), int(longest_escape))
