"""What a season counts: each player's best nights, and who has played enough of them."""

from collections.abc import Sequence
from datetime import date
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from math import inf
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from league.standings.deal_arrays import UNITS_A_LOSS, DealArrays, Totals
from league.standings.ranking import Measure, Standing, deals_to_qualify

SEVERAL_NIGHTS = 3

# Each player's totals on each date that they played.
Nights: TypeAlias = dict[int, list[Totals]]


class SeasonRules(NamedTuple):
    span: tuple[date, date] | None = None
    best_nights: int | None = None
    least_nights: int | None = None


class PlayCount(NamedTuple):
    deals: int
    dates: float
    nights: int


class Minimum(NamedTuple):
    """What a player needs for a rank."""

    deals: int
    # Nights on one date count as one.
    nights: int


def nights_in(*parts: DealArrays) -> Nights:
    """Each player's totals on each date. No two of the arguments may share a date."""
    each = [_nights_in(arrays) for arrays in parts]
    return {pk: [*chain(*(one.get(pk, ()) for one in each))] for pk in set().union(*each)}


def best_of(nights: list[Totals], count: int, measure: Measure) -> Totals:
    """The sum of a player's best nights. Of two with the same score, the longer is better."""

    def sort_key(night: Totals) -> tuple[Any, int]:
        deals, losses, units = night
        return measure(Standing(None, deals, losses, Fraction(units, UNITS_A_LOSS))), -units

    best = sorted(nights, key=sort_key)[:count] if len(nights) > count else nights
    return Totals(*map(sum, zip(*best, strict=True)))


def minimum(
    everyone: Sequence[PlayCount], own_deals: int | None, own_nights: int | None
) -> Minimum:
    """A league's own number of deals, or a season's of nights, replaces the usual rule."""
    if own_deals or own_nights:
        # Until somebody has played so many nights, those who have played the most are ranked.
        most_nights = max((each.dates for each in everyone), default=0)
        return Minimum(own_deals or 1, int(min(own_nights or 0, most_nights)))
    # Once two people have played several nights, one evening earns no rank, however long it was.
    regulars = sum(each.nights >= SEVERAL_NIGHTS and 1 < each.dates < inf for each in everyone)
    nights = 2 if regulars >= 2 else 0
    enough = (each.deals for each in everyone if each.dates >= nights)
    return Minimum(deals_to_qualify(enough), nights)


@lru_cache(maxsize=16)
def _nights_in(arrays: DealArrays) -> Nights:
    days = date.max.toordinal()
    keys, index = np.unique(arrays.player * days + arrays.day, return_inverse=True)
    figures = (
        np.bincount(index, weights).astype(np.int64).tolist()
        for weights in (None, arrays.lost, UNITS_A_LOSS // arrays.size)
    )
    nights: Nights = {}
    for pk, totals in zip((keys // days).tolist(), map(Totals, *figures), strict=True):
        nights.setdefault(pk, []).append(totals)
    return nights
