"""A column a player and a row a deal: 1, L or x lost; 0 played; empty was absent."""

from collections import Counter
from contextlib import suppress
from functools import lru_cache

from league.errors import Refusal
from league.sheets import dates
from league.sheets.inquiry import LEAVE_OUT, SKIP, Inquiry
from league.sheets.results import Person, Result
from league.sheets.sheet import (
    NOTES,
    TOTALS,
    Cast,
    Row,
    Sheet,
    is_playable,
    plain,
    quoted,
    the_loser,
)

LOST, PLAYED, ABSENT = "lost", "played", "absent"

_MARKS = {"l": LOST, "x": LOST, "×": LOST, "lost": LOST, "": ABSENT, "-": ABSENT, "–": ABSENT}
_NOT_PLAYERS = {
    *TOTALS,
    *NOTES,
    *("day", "night", "time", "place", "location"),
    *("#", "no", "number", "deal", "game", "hand", "round", "table", "players", "loser"),
}


@lru_cache(maxsize=4096)
def _mark(cell: str) -> str | None:
    with suppress(ValueError):
        return {0.0: PLAYED, 1.0: LOST}.get(float(cell.replace(",", ".")))
    return _MARKS.get(plain(cell))


def _marked_columns(row: Row) -> list[int]:
    return [column for column, cell in enumerate(row.cells) if _mark(cell) in (LOST, PLAYED)]


def find_header(sheet: Sheet) -> Row | None:
    """The last row above the first deal that has words over that deal's marks."""
    first_deal = sheet.first(lambda row: len(_marked_columns(row)) >= 2)
    if first_deal is None:
        return None
    columns = _marked_columns(first_deal)

    def names(row: Row) -> int:
        return len({plain(row.at(column)) for column in columns if _mark(row.at(column)) is None})

    above = [row for row in sheet.rows[: sheet.rows.index(first_deal)] if names(row) >= 2]
    return max(reversed(above), key=names, default=None)


def read(sheet: Sheet, inquiry: Inquiry) -> list[Result]:
    header = find_header(sheet)
    assert header
    date_column = dates.find_column(header, list(sheet.below(header)))
    rows = []
    for row in sheet.below(header):
        if TOTALS.isdisjoint(row.words()) or dates.readings(row.at(date_column)):
            rows.append(row)
        else:
            inquiry.leave_out(sheet.where(row), "it holds totals.")
    people = _player_columns(sheet, header, rows, date_column, inquiry)
    if rows and _adds_up(rows[-1], rows[:-1], people):
        inquiry.leave_out(sheet.where(rows.pop()), "it holds totals.")

    calendar = dates.Dates((row.at(date_column) for row in rows), inquiry)
    results = (_deal(sheet.where(row), row, people, date_column, calendar, inquiry) for row in rows)
    return [result for result in results if result]


def _player_columns(
    sheet: Sheet, header: Row, rows: list[Row], date_column: int | None, inquiry: Inquiry
) -> dict[int, Person]:
    cast, people = Cast(), dict[int, Person]()
    for column, cells in _filled_cells(rows).items():
        heading = header.at(column)
        if column == date_column:
            continue
        if plain(heading) in _NOT_PLAYERS or not _is_a_players(column, heading, cells, inquiry):
            inquiry.leave_out(
                f"The column {quoted(heading) if heading else column + 1}", "it is not a player’s."
            )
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
    counts = Counter(filled for row in rows for filled in enumerate(row.cells) if filled[1])
    columns: dict[int, Counter[str]] = {}
    for (column, cell), times in sorted(counts.items()):
        if _mark(cell) != ABSENT:
            columns.setdefault(column, Counter())[cell] = times
    return columns


def _is_a_players(column: int, heading: str, cells: Counter[str], inquiry: Inquiry) -> bool:
    marks = sum(times for cell, times in cells.items() if _mark(cell))
    if 2 * marks > cells.total():
        return True
    counts_the_deals = all(cell.isdecimal() and _mark(cell) != PLAYED for cell in cells)
    if not marks or counts_the_deals:
        return False
    question = f"The column {quoted(heading)} has some marks among other things. Is it a player’s?"
    return inquiry.ask(f"column-{column + 1}", question, {"yes": "Yes", "no": "No"}) == "yes"


def _adds_up(last: Row, deals: list[Row], people: dict[int, Person]) -> bool:
    """Whether this is a row of totals with no label."""
    marks = [_mark(last.at(column)) for column in people]
    could_be_a_deal = None not in marks and marks.count(LOST) <= 1
    return not could_be_a_deal and all(
        (last.at(column) or "0") == str(sum(_mark(row.at(column)) == LOST for row in deals))
        for column in people
    )


def _deal(
    where: str,
    row: Row,
    people: dict[int, Person],
    date_column: int | None,
    calendar: dates.Dates,
    inquiry: Inquiry,
) -> Result | None:
    filled = {
        people[column]: cell for column, cell in enumerate(row.cells) if cell and column in people
    }
    marks = {person: _mark(cell) for person, cell in filled.items()}
    if not {LOST, PLAYED} & set(marks.values()):
        if dates.readings(row.at(date_column)):
            calendar.read(row.at(date_column), where)  # it may head the rows below
        inquiry.leave_out(where, "it has no results.")
        return None
    for person in (person for person, mark in marks.items() if mark is None):
        marks[person] = _ask_meaning(where, person, filled[person], inquiry)
        if marks[person] in (None, SKIP):
            return None

    is_usable, date = calendar.read(row.at(date_column), where)
    players = tuple(person for person, mark in marks.items() if mark != ABSENT)
    if not is_playable(where, players, inquiry):
        return None
    loser = the_loser(where, players, [each for each in players if marks[each] == LOST], inquiry)
    return Result(where, date, players, loser) if loser and is_usable else None


def _ask_meaning(where: str, person: Person, cell: str, inquiry: Inquiry) -> str | None:
    problem = f"{quoted(cell)}, under {person.name}, is not 1, L, x, 0 or empty."
    options = {LOST: "It means lost", PLAYED: "It means played", ABSENT: "It means absent"}
    key = f"mark-{plain(cell)[:40].replace(' ', '-')}"
    answer = inquiry.ask(key, f"{where}: {problem}", options | LEAVE_OUT)
    if answer == SKIP:
        inquiry.leave_out(where, problem)
    return answer
