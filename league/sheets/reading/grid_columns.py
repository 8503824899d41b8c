"""Finding a grid's headers, and which of its columns are players."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from league.common.errors import Refusal
from league.sheets.reading.inquiry import Inquiry
from league.sheets.reading.results import Person
from league.sheets.reading.sheet import (
    NOTES,
    TOTAL,
    Cast,
    Row,
    Sheet,
    leave_out_column,
    plain,
    quoted,
)

LOST, PLAYED, ABSENT = "lost", "played", "absent"

_MARKS = {
    **dict.fromkeys(["l", "x", "×", "lost", "true"], LOST),
    **dict.fromkeys(["w", "o", "won", "false"], PLAYED),
    **dict.fromkeys(["", "-", "–"], ABSENT),
}
_COUNTERS = {"#", "no", "number", "deal", "game", "hand", "round", "table", "week", "year", "month"}
_NOT_NAMES = {*NOTES, *_COUNTERS, "day", "night", "time", "place", "location", "players", "loser"}
_LONGEST_MARK = 2


@lru_cache(maxsize=4096)
def mark(cell: str) -> str | None:
    with suppress(ValueError):
        return {0.0: PLAYED, 1.0: LOST}.get(float(cell.replace(",", ".")))
    return _MARKS.get(plain(cell))


def marked_columns(row: Row) -> list[int]:
    return [column for column, cell in row.filled() if mark(cell) in (LOST, PLAYED)]


def may_be_a_name(heading: str) -> bool:
    return (
        bool(plain(heading))
        and plain(heading) not in _NOT_NAMES
        and not TOTAL.search(plain(heading))
    )


def find_header(sheet: Sheet) -> Row | None:
    """Of the rows with words over the first deal, the one that says Date, or else the last."""
    first_deal = sheet.first(lambda row: len(marked_columns(row)) >= 2)
    columns = marked_columns(first_deal) if first_deal else None
    # Some sheets mark only the loser.
    first_deal = first_deal or sheet.first(lambda row: bool(marked_columns(row)))
    if first_deal is None:
        return None

    def names(row: Row) -> set[str]:
        cells = row.cells if columns is None else map(row.at, columns)
        return {plain(cell) for cell in cells if mark(cell) is None}

    def likelihood(row: Row) -> tuple[bool, int]:
        return "date" in row.words(), sum(any(map(str.isalpha, name)) for name in names(row))

    above = [row for row in sheet.rows[: sheet.rows.index(first_deal)] if len(names(row)) >= 2]
    return max(reversed(above), key=likelihood, default=None)


def blocks(sheet: Sheet, header: Row) -> Iterator[tuple[Row, list[Row]]]:
    """Each header with its rows. A sheet of many years may start afresh, with other columns."""
    names, rows = set(filter(may_be_a_name, header.words())), list[Row]()
    for row in sheet.rows[sheet.rows.index(header) + 1 :]:
        if marked_columns(row) or len(names.intersection(row.words())) < 2:
            rows.append(row)
        elif row.cells != header.cells:
            yield header, rows
            header, rows = row, []
            names.update(filter(may_be_a_name, header.words()))
    yield header, rows


def players(
    sheet: Sheet,
    header: Row,
    rows: list[Row],
    date_column: int | None,
    cast: Cast,
    inquiry: Inquiry,
) -> dict[int, Person]:
    people: dict[int, Person] = {}
    for column, cells in _filled_cells(rows).items():
        heading = header.at(column)
        if column == date_column:
            continue
        if not _is_a_players(column, heading, cells, rows, inquiry):
            leave_out_column(header, column, inquiry)
        elif not plain(heading):
            raise Refusal(f"{sheet.where(header)}: column {column + 1} has results but no name.")
        elif (person := cast.person(heading, sheet.where(header))) in people.values():
            raise Refusal(
                f"{sheet.where(header)}: two columns are headed {person.name}. "
                "If they are two people, add a (nickname) to one."
            )
        else:
            people[column] = person
    return people


def _filled_cells(rows: list[Row]) -> dict[int, Counter[str]]:
    counts = Counter(filled for row in rows for filled in row.filled())
    columns: dict[int, Counter[str]] = {}
    for (column, cell), times in sorted(counts.items()):
        if mark(cell) != ABSENT:
            columns.setdefault(column, Counter())[cell] = times
    return columns


def _is_a_players(
    column: int, heading: str, cells: Counter[str], rows: list[Row], inquiry: Inquiry
) -> bool:
    marks = Counter[str | None]()
    for cell, times in cells.items():
        marks[mark(cell)] += times
    is_mostly_marks = 2 * marks[None] < cells.total()
    is_numbers = not marks[PLAYED] and all(map(str.isdecimal, cells))

    if plain(heading) and not may_be_a_name(heading):
        # Someone may really be called Day.
        if not (is_mostly_marks and marks[PLAYED]) or plain(heading) in NOTES:
            return False
    elif is_numbers and marks[None]:
        return False  # it counts the deals, or the weeks
    elif is_mostly_marks and not (is_numbers and _loses_only_beside_a_loser(column, rows)):
        return True
    elif marks[None] == cells.total() and max(map(len, cells)) > _LONGEST_MARK:
        return False
    question = f"Is column {column + 1}, headed {quoted(heading)}, a player’s?"
    return inquiry.ask(f"column-{column + 1}", question, {"yes": "Yes", "no": "No"}) == "yes"


def _loses_only_beside_a_loser(column: int, rows: list[Row]) -> bool:
    """As a column does that adds each row up, to check it."""
    losing = [row for row in rows if mark(row.at(column)) == LOST]
    return len(losing) > 1 and all(list(map(mark, row.cells)).count(LOST) > 1 for row in losing)
