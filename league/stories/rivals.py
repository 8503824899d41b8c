"""Who gets the better of whom, and whether that is more than the cards."""

from math import erfc, sqrt
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from league.standings.deal_arrays import DealArrays
from league.standings.history import History

# Deals that one of the two lost. The others say nothing about the pair.
FEWEST_TELLING = 20
_BY_CHANCE = 0.05


class Rivalry(NamedTuple):
    other: int
    # At the same table.
    my_losses: int
    their_losses: int

    @property
    def lead(self) -> float:
        """The rival's lead in standard deviations of a fair coin, with continuity correction."""
        return (self.my_losses - self.their_losses - 1) / sqrt(self.my_losses + self.their_losses)

    def could_be_luck(self, rivals: int) -> bool:
        """The worst of many rivals looks bad by chance, so the bar rises with their number."""
        return rivals * erfc(self.lead / sqrt(2)) / 2 > _BY_CHANCE


def of(player: int, history: History) -> list[Rivalry]:
    """The player's rivalries that have enough deals, the worst for them first."""
    past, lately = _in_the_past(player, history.past), _tally(player, history.last_day)
    both = (
        Rivalry(pk, *map(sum, zip(past.get(pk, (0, 0)), lately.get(pk, (0, 0)), strict=True)))
        for pk in sorted((past.keys() | lately.keys()) - {player})
    )
    telling = [each for each in both if each.my_losses + each.their_losses >= FEWEST_TELLING]
    return sorted(telling, key=lambda each: -each.lead)


def _tally(player: int, arrays: DealArrays) -> dict[int, tuple[int, int]]:
    mine = arrays.of_player(player)
    met = arrays.where(np.flatnonzero(np.isin(arrays.deal, mine.deal)))
    others, other = np.unique(met.player, return_inverse=True)
    my_losses, theirs = (
        np.bincount(other, lost).astype(np.int64).tolist()
        for lost in (np.repeat(mine.lost, mine.size), met.lost)
    )
    return dict(zip(others.tolist(), zip(my_losses, theirs, strict=True), strict=True))


# Weak, so that it does not keep every earlier state of a league's past in memory.
_kept = WeakKeyDictionary[DealArrays, dict[int, dict[int, tuple[int, int]]]]()


def _in_the_past(player: int, past: DealArrays) -> dict[int, tuple[int, int]]:
    kept = _kept.setdefault(past, {})
    if player not in kept:
        kept[player] = _tally(player, past)
    return kept[player]
