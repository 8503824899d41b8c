"""A column a player and a row a deal: 1, L or x lost; 0 played; empty was absent."""

from collections.abc import Iterator

from league.sheets.reading import dates, grid_columns
from league.sheets.reading.grid_columns import (
    ABSENT,
    LOST,
    PLAYED,
    mark,
    marked_columns,
    may_be_a_name,
)
from league.sheets.reading.inquiry import LEAVE_OUT, SKIP, Inquiry
from league.sheets.reading.results import Person, Result
from league.sheets.reading.sheet import (
    Cast,
    Row,
    Sheet,
    is_playable,
    is_totals,
    plain,
    quoted,
    the_loser,
)

find_header = grid_columns.find_header


def read(sheet: Sheet, inquiry: Inquiry) -> list[Result]:
    first_header, cast = find_header(sheet), Cast()
    assert first_header
    blocks = [
        (*block, dates.find_column(*block)) for block in grid_columns.blocks(sheet, first_header)
    ]
    calendar = dates.Dates((row.at(column) for _, rows, column in blocks for row in rows), inquiry)
    return [
        result
        for block in blocks
        for result in _read_block(sheet, *block, cast, calendar, inquiry)
        if result
    ]


def _read_block(
    sheet: Sheet,
    header: Row,
    all_rows: list[Row],
    date_column: int | None,
    cast: Cast,
    calendar: dates.Dates,
    inquiry: Inquiry,
) -> Iterator[Result | None]:
    rows = []
    for row in all_rows:
        if dates.readings(row.at(date_column)) or not is_totals(row, header):
            rows.append(row)
        else:
            inquiry.leave_out(sheet.where(row), "it holds totals.")
    if not any(mark(cell) == PLAYED for row in rows for cell in row.cells) and any(
        map(marked_columns, rows)
    ):
        question = f"{sheet.where(header)}: only losers are marked below. Did all play every deal?"
        if inquiry.ask("everyone-played", question, {"yes": "Yes: an empty cell played"}) is None:
            return
        rows = [_with_everyone_playing(row, header, date_column) for row in rows]

    with_results = [row for row in rows if marked_columns(row)]
    people = grid_columns.players(sheet, header, with_results, date_column, cast, inquiry)
    if rows and _adds_up(rows[-1], rows[:-1], people):
        inquiry.leave_out(sheet.where(rows.pop()), "it holds totals.")
    for row in rows:
        yield _deal(sheet.where(row), row, people, date_column, calendar, inquiry)


def _with_everyone_playing(row: Row, header: Row, date_column: int | None) -> Row:
    if not marked_columns(row):
        return row
    cells = [
        row.at(column) or "0" * (column != date_column and may_be_a_name(heading))
        for column, heading in enumerate(header.cells)
    ]
    return Row(row.number, cells)


def _adds_up(last: Row, deals: list[Row], people: dict[int, Person]) -> bool:
    """Whether this is a row of totals with no label."""
    marks = [mark(last.at(column)) for column in people]
    could_be_a_deal = None not in marks and marks.count(LOST) <= 1
    return not could_be_a_deal and all(
        (last.at(column) or "0") == str(sum(mark(row.at(column)) == LOST for row in deals))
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
    filled = {people[column]: cell for column, cell in row.filled() if column in people}
    marks = {person: mark(cell) for person, cell in filled.items()}
    if not {LOST, PLAYED} & set(marks.values()):
        calendar.note_heading(row, where)
        inquiry.leave_out(where, "it has no results.")
        return None
    for person in (person for person, meaning in marks.items() if meaning is None):
        marks[person] = _ask_meaning(where, person, filled[person], inquiry)
        if marks[person] in (None, SKIP):
            return None

    is_usable, date = calendar.read(row.at(date_column), where)
    players = tuple(person for person, meaning in marks.items() if meaning != ABSENT)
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
