"""Who gets the better of whom, and whether that is more than the cards."""

from math import erfc, sqrt
from typing import NamedTuple

import numpy as np

from league.standings.deal_arrays import DealArrays

# Those of the two together. A deal that someone else lost says nothing about the pair.
FEWEST_LOSSES = 20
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


def of(player: int, arrays: DealArrays) -> list[Rivalry]:
    """The player's rivalries that have enough deals, the worst for them first."""
    mine = arrays.where(arrays.player == player)
    met = arrays.where(np.flatnonzero(np.isin(arrays.deal, mine.deal)))
    others, other = np.unique(met.player, return_inverse=True)
    my_losses, their_losses = (
        np.bincount(other, lost).astype(np.int64).tolist()
        for lost in (np.repeat(mine.lost, mine.size), met.lost)
    )
    rivalries = [
        each
        for each in map(Rivalry, others.tolist(), my_losses, their_losses)
        if each.other != player and each.my_losses + each.their_losses >= FEWEST_LOSSES
    ]
    return sorted(rivalries, key=lambda each: -each.lead)
