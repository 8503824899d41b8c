"""One round's seating, and what repeats from one round to another."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations


@dataclass(frozen=True)
class Seating:
    """Each table lists its players in the order of play; the last plays before the first."""

    tables: tuple[tuple[int, ...], ...]
    sitting_out: tuple[int, ...] = ()


@dataclass(frozen=True)
class Repeats:
    meetings: int  # pairs who share a table more than once
    neighbours: int  # ordered pairs of whom one plays directly before the other more than once


def meetings(table: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Every pair at a table, lower id first."""
    return combinations(sorted(table), 2)


def neighbours(table: Sequence[int]) -> Iterator[tuple[int, int]]:
    """Every player at a table, with the one who plays next."""
    if len(table) > 1:
        yield from zip(table, [*table[1:], table[0]], strict=True)


def tables_of(seatings: Sequence[Seating]) -> list[tuple[int, ...]]:
    return [table for seating in seatings for table in seating.tables]


def repeats(seatings: Sequence[Seating]) -> Repeats:
    tables = tables_of(seatings)
    met = Counter(pair for table in tables for pair in meetings(table))
    followed = Counter(pair for table in tables for pair in neighbours(table))
    return Repeats(
        meetings=sum(times > 1 for times in met.values()),
        neighbours=sum(times > 1 for times in followed.values()),
    )
