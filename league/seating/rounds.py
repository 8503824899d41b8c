"""One round's seating, and what repeats from one round to another."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import combinations
from typing import Self


@dataclass(frozen=True)
class Seating:
    """Each table lists its players in the order of play; the last plays before the first."""

    tables: tuple[tuple[int, ...], ...]
    sitting_out: tuple[int, ...] = ()

    @classmethod
    def of(cls, by_number: Mapping[int, Iterable[int]], sitting_out: Iterable[int]) -> Self:
        """Tables are numbered from 1. One that is not in use is empty, and keeps its number."""
        numbers = range(1, max(by_number, default=0) + 1)
        return cls(tuple(tuple(by_number.get(each, ())) for each in numbers), tuple(sitting_out))

    @property
    def everyone(self) -> set[int]:
        return set(self.sitting_out).union(*self.tables)

    @property
    def in_use(self) -> dict[int, tuple[int, ...]]:
        """By index, from 0."""
        return {index: players for index, players in enumerate(self.tables) if players}

    @property
    def id(self) -> str:
        return sha256(repr(self.in_use).encode()).hexdigest()[:16]

    def swapped(self, first: int, second: int) -> "Seating":
        other = {first: second, second: first}
        *tables, sitting_out = (
            tuple(other.get(player, player) for player in group)
            for group in (*self.tables, self.sitting_out)
        )
        return Seating(tuple(tables), sitting_out)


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


def sit_out_too_often(seatings: Sequence[Seating]) -> set[int]:
    """Those with two turns more than someone else who is there for every round."""
    turns = Counter(player for seating in seatings for player in seating.sitting_out)
    stayers = set.intersection(*(each.everyone for each in seatings)) if seatings else set()
    fewest = min((turns[player] for player in stayers), default=0)
    return {player for player in stayers if turns[player] > fewest + 1}
