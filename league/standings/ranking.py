"""Ranking rows. Scores are exact fractions, so that equal players stay equal."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import groupby
from math import ceil
from operator import attrgetter, itemgetter
from statistics import median
from typing import Any, Generic, NamedTuple, TypeVar

Who = TypeVar("Who")

DEALS_TO_QUALIFY = 10


class Form(NamedTuple):
    # Whether each of the last few deals was lost, oldest first.
    recent: tuple[bool, ...]
    # How many deals in a row have ended as the last one did.
    streak: int
    longest_escape: int

    @property
    def is_losing(self) -> bool:
        return self.recent[-1]


class Figure(NamedTuple):
    """The number that decides a row's rank, as it is shown."""

    # A key of `MEASURES`. In a knockout it is "final" for losses in the final, "knockout" for
    # losses before there is one, and "stage" for the last stage of someone who is out.
    kind: str
    text: str
    # How far it is from first place.
    gap: str = ""
    # Why the row is `behind` the player above it, where a reader would wonder.
    reason: str = ""
    behind: Any = None
    # Deals that a knockout counts as lost only because a bot played them.
    left_to_a_bot: int = 0


NO_FIGURE = Figure("", "")


@dataclass(frozen=True)
class Standing(Generic[Who]):
    who: Who
    deals: int
    losses: int
    # The losses that pure chance would give: each deal adds 1 ÷ its players.
    expected: Fraction
    rank: int | None = None
    # In English, as the API gives it. The pages word it.
    note: str = ""
    # Places gained since before the last night, for one who was ranked then and is now.
    movement: int | None = None
    form: Form | None = None
    # How many nights they played, in a season with best or least nights.
    nights: int | None = None
    figure: Figure = NO_FIGURE

    @property
    def loss_rate(self) -> Fraction:
        return Fraction(self.losses, self.deals or 1)

    @property
    def score(self) -> Fraction:
        return Fraction(self.losses * self.expected.denominator, self.expected.numerator or 1)


# Equals are listed in this order, which is the same for readers of every script.
BY_NAME = attrgetter("key")


def _quick_to_compare(value: Fraction) -> tuple[float, Fraction]:
    """A sort key in which a float nearly always decides, and the exact fraction breaks ties."""
    return value.numerator / value.denominator, value


Measure = Callable[[Standing[Any]], Any]
MEASURES: dict[str, Measure] = {
    "score": lambda row: _quick_to_compare(row.score),
    "rate": lambda row: _quick_to_compare(row.loss_rate),
    "losses": attrgetter("losses"),
}


def ranked(
    standings: Iterable[Standing[Who]],
    *,
    measure: Measure = MEASURES["score"],
    qualifies: Callable[[Standing[Who]], bool] = attrgetter("deals"),
    name_of: Callable[[Who], str] = str,
) -> list[Standing[Who]]:
    """Lowest measure first. Equals share a rank; those who do not qualify follow, unranked."""

    rows = sorted(standings, key=lambda row: name_of(row.who).casefold())
    keyed = [((not qualifies(row), not row.deals, measure(row)), row) for row in rows]
    in_order: list[Standing[Who]] = []
    for (has_too_few, *_), level in groupby(sorted(keyed, key=itemgetter(0)), itemgetter(0)):
        rank = len(in_order) + 1
        in_order += [row if has_too_few else replace(row, rank=rank) for _, row in level]
    return in_order


def deals_to_qualify(deals_played: Iterable[int]) -> int:
    """A quarter of the median regular's deals, and at least ten, or that median if it is less.

    A regular has half as many deals as the busiest player, so no visitor lowers the bar.
    """
    deals = list(deals_played) or [1]
    busiest = max(deals)
    typical = median(each for each in deals if 2 * each >= busiest)
    return ceil(max(typical / 4, min(DEALS_TO_QUALIFY, typical)))
