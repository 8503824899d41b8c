"""Wald's sequential test of whether a challenger loses less or more often than par."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil, log

DEFAULT_MARGIN = 1.0
DEFAULT_ERROR_RATE = 5.0
_CHECKS_IN_A_CLOSE_CASE = 16


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class SequentialTest:
    """Tells a loss rate of par − margin from one of par + margin. Both are in points of 100."""

    table_size: int
    margin: float = DEFAULT_MARGIN
    error_rate: float = DEFAULT_ERROR_RATE

    def block(self, orders: int) -> int:
        """The number of deals between two checks for a verdict. It is a multiple of `orders`."""
        par = 1 / self.table_size
        deals_at_par = self._bound**2 * par * (1 - par) / (2 * self.margin / 100) ** 2
        return ceil(deals_at_par / _CHECKS_IN_A_CLOSE_CASE / orders) * orders

    def verdict(self, *, deals: int, losses: int) -> Verdict:
        low, high = (1 / self.table_size + sign * self.margin / 100 for sign in (-1, 1))
        evidence = losses * log(high / low) + (deals - losses) * log((1 - high) / (1 - low))
        if abs(evidence) < self._bound:
            return Verdict.UNDECIDED
        return Verdict.WORSE if evidence > 0 else Verdict.BETTER

    @property
    def _bound(self) -> float:
        return log((100 - self.error_rate) / self.error_rate)
