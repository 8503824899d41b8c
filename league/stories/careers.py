"""One player's streaks and records. They use only dated deals, since the others have no order."""

from datetime import date
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from league.standings.deal_arrays import UNDATED, DealArrays, Integers, Mask, starts_of_runs
from league.standings.history import History

MILESTONES = (50, 100, 250, 500, 1000, 2500, 5000, 10_000, 25_000, 50_000, 100_000)


class Best(NamedTuple):
    size: int = 0
    # The day on which the record was first reached, or the streak ended.
    day: date | None = None


class Career:
    def __init__(self, days: Integers, nights: Integers, lost: Mask) -> None:
        self.deals, self.losses = len(days), int(lost.sum())
        self._undated = int(np.searchsorted(days, UNDATED, side="right"))
        self._days, self._lost = days[self._undated :], lost[self._undated :]
        self._night_ids = nights[self._undated :]

    @cached_property
    def longest_escape(self) -> Best:
        return self._longest_run(of_losses=False)

    @cached_property
    def losing_run(self) -> Best:
        return self._longest_run(of_losses=True)

    @property
    def opening_escape(self) -> int:
        """The number of deals before their first loss."""
        return int(self._lost.argmax()) if self._lost.any() else len(self._lost)

    @property
    def closing_escape(self) -> int:
        """The number of deals since their last loss."""
        return int(self._lost[::-1].argmax()) if self._lost.any() else len(self._lost)

    @property
    def nights(self) -> int:
        return len(self._nights[0])

    @cached_property
    def longest_clean_night(self) -> Best:
        days, deals, losses = self._nights
        return _best(deals * (losses == 0), days)

    @property
    def never_had_a_clean_night(self) -> bool:
        """False with undated deals too, which may include such a night."""
        return not (self._undated or self.longest_clean_night.size)

    @cached_property
    def worst_night(self) -> Best:
        days, _, losses = self._nights
        return _best(losses, days)

    @property
    def milestone(self) -> Best:
        """The latest milestone reached. It has no day if it fell among the undated deals."""
        reached = last_milestone(self.deals)
        index = reached - 1 - self._undated
        return Best(reached, date.fromordinal(int(self._days[index])) if index >= 0 else None)

    @cached_property
    def _nights(self) -> tuple[Integers, Integers, Integers]:
        """Each night's day, deals and losses."""
        starts = starts_of_runs(self._days, self._night_ids)
        losses = np.add.reduceat(self._lost, starts, dtype=np.int64) if len(starts) else starts
        return self._days[starts], np.diff(starts, append=len(self._days)), losses

    def _longest_run(self, *, of_losses: bool) -> Best:
        starts = starts_of_runs(self._lost)
        lengths = np.diff(starts, append=len(self._lost))
        return _best(lengths * (self._lost[starts] == of_losses), self._days[starts + lengths - 1])


def last_milestone(deals: int) -> int:
    return max((each for each in MILESTONES if each <= deals), default=0)


def _best(sizes: Integers, days: Integers) -> Best:
    if not sizes.any():
        return Best()
    return Best(int(sizes.max()), date.fromordinal(int(days[sizes.argmax()])))


# Each player's career, with the last day's hands that it was made for. Weak, so that it does not
# keep every earlier state of a league's past in memory.
_cache = WeakKeyDictionary[DealArrays, dict[int, tuple[object, Career]]]()


def of(player: int, history: History) -> Career:
    """A player's career, cached until they play again."""
    today, cached = history.last_day, _cache.setdefault(history.past, {})
    mine = today.player == player
    hands = [column[mine].tolist() for column in (today.day, today.night, today.lost)]
    made_for, career = cached.get(player, (None, None))
    if career is None or made_for != hands:
        career = within(player, history.past.of_player(player).then(today))
        cached[player] = hands, career
    return career


def within(player: int, arrays: DealArrays) -> Career:
    mine = arrays.player == player
    return Career(arrays.day[mine], arrays.night[mine], arrays.lost[mine])
