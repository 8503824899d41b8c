"""What a season counts: each player's best nights, and who has played enough of them."""

from datetime import date
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from league.standings.ledger import PARTS, Ledger, Totals
from league.standings.ranking import Measure, Standing

# Each player's totals on each date that they played.
Nights: TypeAlias = dict[int, list[Totals]]


class Terms(NamedTuple):
    span: tuple[date, date] | None = None
    best_nights: int | None = None
    least_nights: int | None = None


def nights_in(*ledgers: Ledger) -> Nights:
    """No two of these share a date."""
    each = [_nights_in(ledger) for ledger in ledgers]
    return {pk: [*chain(*(one.get(pk, ()) for one in each))] for pk in set().union(*each)}


def best_of(nights: list[Totals], count: int, measure: Measure) -> Totals:
    """Of nights that are level, the longer is the better."""

    def merit(night: Totals) -> tuple[Any, int]:
        row = Standing(None, night.deals, night.losses, Fraction(night.parts, PARTS))
        return measure(row), -night.parts

    best = sorted(nights, key=merit)[:count] if len(nights) > count else nights
    return Totals(*map(sum, zip(*best, strict=True)))


def nights_to_qualify(nights: Nights, least: int | None) -> int:
    """Until somebody has played so many, those who have played the most are ranked."""
    return min(least or 0, max(map(len, nights.values()), default=0))


@lru_cache(maxsize=16)
def _nights_in(ledger: Ledger) -> Nights:
    days = date.max.toordinal()
    sittings, sitting = np.unique(ledger.player * days + ledger.day, return_inverse=True)
    figures = (
        np.bincount(sitting, weights).astype(np.int64).tolist()
        for weights in (None, ledger.lost, PARTS // ledger.size)
    )
    nights: Nights = {}
    for pk, totals in zip((sittings // days).tolist(), map(Totals, *figures), strict=True):
        nights.setdefault(pk, []).append(totals)
    return nights
