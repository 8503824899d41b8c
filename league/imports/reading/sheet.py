"""Rows of text."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, zip_longest
from typing import NamedTuple, TypeVar

from xlsxwriter.utility import xl_col_to_name

from league.common.names import tidy
from league.imports.reading.location import Location, Unit

Item = TypeVar("Item")

ROWS_TO_FIND_A_HEADER = 50
NOTES = {"note", "notes", "comment", "comments", "remark", "remarks"}
_ROWS_TO_JUDGE_BY = 500


class Row(NamedTuple):
    # As a spreadsheet numbers it.
    number: int
    cells: list[str]

    def at(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    def filled(self) -> Iterator[tuple[int, str]]:
        """Each cell that is not empty, with its column. A wide grid is nearly all empty."""
        return compress(enumerate(self.cells), self.cells)

    def words(self) -> list[str]:
        return [plain(cell) for cell in self.cells]


@dataclass(frozen=True)
class Sheet:
    name: str
    # Without the empty ones.
    rows: list[Row]
    # Its rows are the file's columns.
    is_turned: bool = False

    def where(self, row: Row, part: str = "") -> Location:
        if self.is_turned:
            return Location(Unit.COLUMN, xl_col_to_name(row.number - 1), self.name, part)
        return Location(Unit.ROW, row.number, self.name, part)

    def column(self, header: Row, column: int) -> str:
        """A column's name, for messages."""
        unit, heading = Unit.ROW if self.is_turned else Unit.COLUMN, header.at(column)
        return str(Location(unit, column + 1, part=heading and quoted(heading)))

    def turned(self) -> "Sheet":
        by_number = dict(self.rows)
        rows = (by_number.get(number, []) for number in range(1, self.rows[-1].number + 1))
        columns = enumerate(zip_longest(*rows, fillvalue=""), 1)
        return Sheet(self.name, [Row(n, list(cells)) for n, cells in columns if any(cells)], True)

    def first(self, is_wanted: Callable[[Row], bool]) -> Row | None:
        return next(filter(is_wanted, self.rows[:ROWS_TO_FIND_A_HEADER]), None)

    def below(self, header: Row) -> Iterator[Row]:
        """The rows below a header, without its repeats on each page of a long sheet."""
        start = self.rows.index(header) + 1 if header.number else 0
        return (row for row in self.rows[start:] if row.cells != header.cells)


@lru_cache(maxsize=4096)
def plain(cell: str) -> str:
    """A heading or a mark, without regard to case, spacing or a closing colon."""
    return unicodedata.normalize("NFKC", tidy(cell)).casefold().rstrip(":.?")


def any_of(words: str) -> set[str]:
    return set(words.split())


def quoted(cell: str) -> str:
    return f"“{tidy(cell)[:40]}”"


def sample(items: Sequence[Item]) -> Sequence[Item]:
    """An evenly spread sample, large enough to guess from."""
    return items[:: 1 + len(items) // _ROWS_TO_JUDGE_BY]


def share(verdicts: Iterable[object]) -> float:
    """The fraction that are true."""
    truths = list(map(bool, verdicts))
    return sum(truths) / len(truths) if truths else 0
