"""Putting rows in order. Fractions keep equal players equal."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from itertools import groupby
from math import ceil
from operator import attrgetter, itemgetter
from statistics import median
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

Who = TypeVar("Who")

DEALS_TO_QUALIFY = 10


class Played(Protocol):
    @property
    def deals(self) -> int: ...


class Form(NamedTuple):
    # Whether each of the last few deals was lost, oldest first.
    recent: tuple[bool, ...]
    # How many deals in a row have ended as the last one did.
    streak: int
    longest_escape: int

    @property
    def is_losing(self) -> bool:
        return self.recent[-1]


@dataclass(frozen=True)
class Standing(Generic[Who]):
    who: Who
    deals: int
    losses: int
    # The losses that pure chance would give: each deal adds 1 ÷ its players.
    expected: Fraction
    rank: int | None = None
    note: str = ""
    # Places gained since before the last night, for one who was ranked then and is now.
    movement: int | None = None
    form: Form | None = None
    # All that they played, in a season whose terms go by nights.
    nights: int | None = None

    @property
    def loss_rate(self) -> Fraction:
        return _fraction(self.losses, self.deals or 1)

    @property
    def score(self) -> Fraction:
        return _fraction(self.losses * self.expected.denominator, self.expected.numerator or 1)


# Many players are level, and a sort need not work out that a fraction equals itself.
_fraction = lru_cache(maxsize=4096)(Fraction)

Measure = Callable[[Standing[Any]], Any]
MEASURES: dict[str, Measure] = {
    "score": attrgetter("score"),
    "rate": attrgetter("loss_rate"),
    "losses": attrgetter("losses"),
}


def ranked(
    standings: Iterable[Standing[Who]],
    *,
    measure: Measure = MEASURES["score"],
    qualifies: Callable[[Standing[Who]], bool] = attrgetter("deals"),
) -> list[Standing[Who]]:
    """Lowest measure first. Equals share a rank; those who do not qualify follow, unranked."""

    measured = [(measure(row), row) for row in standings]
    # Fractions are slow to compare, and many are equal.
    levels = {value: n for n, value in enumerate(sorted({value for value, _ in measured}))}
    keyed = [
        ((not qualifies(row), not row.deals, levels[value]), str(row.who).casefold(), row)
        for value, row in measured
    ]
    rows: list[Standing[Who]] = []
    for (has_too_few, *_), level in groupby(sorted(keyed, key=itemgetter(0, 1)), itemgetter(0)):
        rank = len(rows) + 1
        rows += [row if has_too_few else replace(row, rank=rank) for *_, row in level]
    return rows


def deals_to_qualify(standings: Iterable[Played]) -> int:
    """A quarter of the median regular's deals, and at least ten, or that median if it is less.

    A regular has half as many deals as the busiest player, so no visitor lowers the bar.
    """
    deals = [row.deals for row in standings] or [1]
    busiest = max(deals)
    typical = median(each for each in deals if 2 * each >= busiest)
    return ceil(max(typical / 4, min(DEALS_TO_QUALIFY, typical)))
