"""Standings arithmetic, for people and bots alike. Fractions keep equal players equal."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil
from statistics import median
from typing import Any, Generic, TypeVar

Who = TypeVar("Who")

DEALS_TO_QUALIFY = 10


@dataclass(frozen=True)
class Standing(Generic[Who]):
    who: Who
    deals: int
    losses: int
    # The losses that pure chance would give: each deal adds 1 ÷ its players.
    expected: Fraction
    rank: int | None = None
    note: str = ""

    @property
    def loss_rate(self) -> float:
        return self.losses / self.deals if self.deals else 0.0

    @property
    def against_expected(self) -> Fraction:
        return self.losses / self.expected if self.expected else Fraction(0)


def ranked(
    standings: Iterable[Standing[Who]],
    *,
    measure: Callable[[Standing[Who]], Any] = lambda row: row.against_expected,
    fewest_deals: int = 1,
) -> list[Standing[Who]]:
    """Lowest measure first. Equals share a rank; those with too few deals follow, unranked."""

    def order(row: Standing[Who]) -> tuple[Any, ...]:
        return row.deals < fewest_deals, not row.deals, measure(row), str(row.who).casefold()

    rows: list[Standing[Who]] = []
    for place, row in enumerate(sorted(standings, key=order), 1):
        if row.deals >= fewest_deals:
            is_tied = rows and measure(rows[-1]) == measure(row)
            row = replace(row, rank=rows[-1].rank if is_tied else place)
        rows.append(row)
    return rows


def deals_to_qualify(standings: Iterable[Standing[Any]]) -> int:
    """A quarter of the median player's deals, and at least ten, or the median if that is less."""
    typical = median([row.deals for row in standings] or [1])
    return ceil(max(typical / 4, min(DEALS_TO_QUALIFY, typical)))
