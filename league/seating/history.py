"""Counts of what has already happened to the players who are here."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from league.seating.layout import Layout, Numbers
from league.seating.rounds import Seating, meetings, neighbours


class Encounters:
    """How often each pair has met, and each player has played directly before each other."""

    def __init__(self, layout: Layout, tables: Iterable[Sequence[int]]) -> None:
        self._layout = layout
        self.met: Numbers = np.zeros((layout.players, layout.players), np.int64)
        self.followed: Numbers = np.zeros_like(self.met)
        self.add(tables)

    def add(self, tables: Iterable[Sequence[int]]) -> None:
        tables = list(tables)
        met = self._count(pair for table in tables for pair in meetings(table))
        self.met += met + met.T
        self.followed += self._count(pair for table in tables for pair in neighbours(table))

    def _count(self, pairs: Iterable[tuple[int, int]]) -> Numbers:
        counts = np.zeros_like(self.met)
        number_of = self._layout.number_of
        for (first, second), times in Counter(pairs).items():
            if first != second and first in number_of and second in number_of:
                counts[number_of[first], number_of[second]] = times
        return counts


def times_sat_out(layout: Layout, seatings: Sequence[Seating]) -> Numbers:
    counts = np.zeros(layout.players, np.int64)
    for seating in seatings:
        counts[layout.numbers(seating.sitting_out)] += 1
    return counts


def extra_rounds_crowded(layout: Layout, seatings: Sequence[Seating]) -> NDArray[np.float64]:
    """Rounds at a larger table, less a fair share of them, so that a latecomer starts level."""
    extra = np.zeros(layout.players)
    for seating in seatings:
        tables = [table for table in seating.tables if table]
        seated = sum(map(len, tables))
        larger = [table for table in tables if len(table) * len(tables) > seated]
        if larger:
            extra[layout.numbers(chain(*larger))] += 1
            extra[layout.numbers(chain(*tables))] -= sum(map(len, larger)) / seated
    return extra
