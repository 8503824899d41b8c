"""Comparable forms of a file's row and of a stored deal."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, TypeVar
from uuid import UUID

from rapidfuzz.distance import Hamming, Levenshtein

from league.imports.reading.location import Location

# Fewer could agree with a file's rows by chance.
DEALS_TO_BE_SURE = 8


class Content(NamedTuple):
    date: date | None
    loser: Hashable
    players: frozenset[Hashable]

    @property
    def result(self) -> Hashable:
        return self.loser, self.players


# Rows and deals are compared by identity, since two that say the same are still two.
@dataclass(eq=False, slots=True)
class Incoming:
    where: Location
    id: UUID | None
    content: Content
    away: tuple[Hashable, ...] = ()


@dataclass(eq=False, slots=True)
class Stored:
    pk: int
    id: UUID
    # Both None for a deal that was recorded on the site.
    source: int | None
    as_imported: Content | None
    came_with_id: bool
    as_it_stands: Content
    players: tuple[int, ...]
    away: tuple[int, ...]
    is_void: bool
    # No later copy of its sheet overrules that.
    is_corrected_by_hand: bool
    night: int | None
    # In the league's order of play.
    position: int

    @property
    def as_written(self) -> Content:
        """What its row is expected to say, since a sheet knows of no correction on the site."""
        return (self.is_corrected_by_hand and self.as_imported) or self.as_it_stands

    def matches(self, row: Incoming) -> bool:
        is_another = row.id and self.came_with_id
        return row.content in (self.as_imported, self.as_it_stands) and not is_another


# The deals of an earlier import, in the order of its rows.
File = Sequence[Stored]
Pairs = dict[Incoming, Stored]
Item = TypeVar("Item")


def grouped(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Hashable, deque[Item]]:
    """A key that no item has gives an empty group."""
    groups: dict[Hashable, deque[Item]] = defaultdict(deque)
    for item in items:
        groups[key(item)].append(item)
    return groups


def aligned(deals: File, rows: Sequence[Incoming]) -> Pairs:
    """Pair deals with rows by their results, from the start of both.

    Rows far past the deals' end are not looked at: among enough rows, any results can be found.
    """
    old, new = [each.as_it_stands.result for each in deals], [each.content.result for each in rows]
    length = min(len(old), len(new))
    edits = Levenshtein.distance(old[:length], new[:length])
    is_row_for_row = len(new) >= len(old) and edits == Hamming.distance(old, new[:length])
    if is_row_for_row or not edits:
        return dict(zip(rows, deals, strict=False))
    pairs, reach = Pairs(), length + edits
    for step in Levenshtein.opcodes(old[:reach], new[:reach]):
        theirs = deals[step.src_start : step.src_end]
        pairs.update(zip(rows[step.dest_start : step.dest_end], theirs, strict=False))
    return pairs
