"""Rows of text, and what the layouts share in reading them."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from typing import NamedTuple

from league.common.errors import Refusal
from league.common.names import in_words, read_name, tidy
from league.sheets.reading.inquiry import Inquiry
from league.sheets.reading.results import FEWEST_PLAYERS, MOST_PLAYERS, Person

ROWS_TO_FIND_A_HEADER = 50
NOTES = {"note", "notes", "comment", "comments", "remark", "remarks"}
TOTAL = re.compile(r"\b(sub)?totals?\b|^(sum|losses|count|average)$")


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

    def where(self, row: Row) -> str:
        return f"Row {row.number} of {self.name}" if self.name else f"Row {row.number}"

    def first(self, is_wanted: Callable[[Row], bool]) -> Row | None:
        return next(filter(is_wanted, self.rows[:ROWS_TO_FIND_A_HEADER]), None)

    def below(self, header: Row) -> Iterator[Row]:
        """Without the header's repeats, which long sheets have on every page."""
        return (
            row for row in self.rows if row.number > header.number and row.cells != header.cells
        )


@lru_cache(maxsize=4096)
def plain(cell: str) -> str:
    """A heading or a mark, without regard to case, spacing or a closing colon."""
    return unicodedata.normalize("NFKC", tidy(cell)).casefold().rstrip(":.?")


def quoted(cell: str) -> str:
    return f"“{tidy(cell)[:40]}”"


def is_totals(row: Row, header: Row) -> bool:
    return any(
        _says_total(cell) and plain(header.at(column)) not in NOTES for column, cell in row.filled()
    )


@lru_cache(maxsize=4096)
def _says_total(cell: str) -> bool:
    return bool(TOTAL.search(plain(cell)))


def leave_out_column(header: Row, column: int, inquiry: Inquiry) -> None:
    heading = f", {quoted(header.at(column))}," if header.at(column) else ""
    inquiry.leave_out(f"Column {column + 1}{heading}", "it is not known to hold results.")


class Cast:
    """The people of a file. Each is spelt as the file first had them."""

    def __init__(self) -> None:
        self._by_text: dict[str, Person] = {}
        self._by_key: dict[str, Person] = {}

    def person(self, text: str, where: str) -> Person:
        if text not in self._by_text:
            try:
                name = read_name(text)
            except Refusal as refusal:
                raise Refusal(f"{where}: {refusal}") from None
            self._by_text[text] = self._by_key.setdefault(name.key, Person(name))
        return self._by_text[text]


def is_playable(where: str, players: Sequence[Person], inquiry: Inquiry) -> bool:
    if not FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS:
        problem = (
            f"a deal has {FEWEST_PLAYERS} to {MOST_PLAYERS} players, and this has {len(players)}."
        )
    elif len(set(players)) < len(players):
        twice = next(each for each in players if players.count(each) > 1)
        problem = f"{twice.name} is there twice. If they are two people, add a (nickname) to one."
    else:
        return True
    inquiry.ask_about_row(where, problem)
    return False


def the_loser(
    where: str, players: Sequence[Person], marked: Sequence[Person], inquiry: Inquiry
) -> Person | None:
    if len(marked) == 1 and marked[0] in players:
        return marked[0]
    candidates = {str(each.name): each for each in players}
    if not marked:
        problem = "nobody is marked as the loser."
    elif len(marked) > 1:
        problem = f"a deal has one loser, but {in_words(each.name for each in marked)} are marked."
        candidates = {str(each.name): each for each in marked if each in players} or candidates
    else:
        problem = f"the loser, {marked[0].name}, is not among its players."
    options = {name: f"{name} lost" for name in candidates}
    if len(marked) == 1 and len(players) < MOST_PLAYERS:
        candidates[str(marked[0].name)] = marked[0]
        options[str(marked[0].name)] = f"{marked[0].name} played too, and lost"
    return candidates.get(inquiry.ask_about_row(where, problem, options) or "")
