"""Finding the table of results in a sheet, deciding its layout, and then reading its rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from league.common.i18n import say
from league.imports.reading import (
    cells,
    dates,
    grid,
    grid_columns,
    headings,
    list_columns,
    lists,
    scoring,
    totals,
)
from league.imports.reading.date_sequence import Calendar
from league.imports.reading.layout import ROLES, Block, Line, Lines, Role
from league.imports.reading.people import Cast
from league.imports.reading.questions import ROWS_TO_SHOW, Inquiry
from league.imports.reading.results import Result
from league.imports.reading.scoring import Scoring
from league.imports.reading.sheet import Row, Sheet, plain, share

_MOST_ROWS_TO_TURN = 2100
# Of its first headings, or rows. A sheet that grows keeps these.
_ENOUGH_TO_KNOW_IT_BY = 3
_WITH_RESULTS = {Role.PLAYER, Role.NAMES, Role.ORDER, Role.LOSER, Role.WINNER}


class Table(NamedTuple):
    sheet: Sheet
    header: Row
    is_grid: bool


def find(sheet: Sheet) -> Table | None:
    if not sheet.rows:
        return None
    across = _table_in(sheet)
    if sheet.rows[-1].number <= _MOST_ROWS_TO_TURN and not _is_surely_across(sheet, across):
        down = _table_in(_with_names_first(sheet.turned()))
        if down and not _has_no_names(down) and len(list(down.sheet.below(down.header))) > 1:
            return down
    header = None if across else list_columns.find_header(sheet, is_last_resort=True)
    return across or (header and Table(sheet, header, is_grid=False))


def _with_names_first(sheet: Sheet) -> Sheet:
    """Move the column of names to the front, for a sheet with a row for each player."""

    def is_of_names(row: Row) -> bool:
        heading, *rest = [cell for _, cell in row.filled()]
        return headings.role_of(heading) == Role.NAMES and share(map(cells.is_text, rest)) > 0.5

    named = list(filter(is_of_names, sheet.rows))
    if len(named) != 1 or list_columns.find_header(sheet):
        return sheet
    return replace(sheet, rows=named + [row for row in sheet.rows if row not in named])


def _is_surely_across(sheet: Sheet, table: Table | None) -> bool:
    def has_dates_along_it(row: Row) -> bool:
        dated = [dates.is_one(cell) for _, cell in row.filled()]
        return sum(dated) > 1 and share(dated) > 0.5

    if table is None or _has_no_names(table):
        return False
    return not any(
        has_dates_along_it(row) for row in sheet.rows if row.number <= table.header.number
    )


def as_it_stands(sheet: Sheet) -> Table | None:
    header = sheet.first(lambda row: len(list(row.filled())) > 1)
    return header and Table(sheet, header, is_grid=False)


def _table_in(sheet: Sheet) -> Table | None:
    if header := list_columns.find_header(sheet):
        return Table(sheet, header, is_grid=False)
    sheet = grid.with_headings_joined(sheet)
    header = grid.find_header(sheet)
    return header and Table(sheet, header, is_grid=True)


def _has_no_names(table: Table) -> bool:
    """Its headings are dates, are numbered or repeat, or its first column is of players."""
    sheet, header, is_grid = table
    written = [heading for _, heading in header.filled()]
    if not is_grid:
        worded = [cells.is_text(each) or headings.role_of(each) for each in written]
        return len(written) > 1 and share(worded) < 0.5
    first = next(header.filled())[0]
    below = [row.at(first) for row in sheet.below(header)]
    top = islice(sheet.below(header), ROWS_TO_SHOW)
    under = {cell for row in top for n, cell in row.filled() if not headings.role_of(header.at(n))}
    is_of_players = headings.role_of(written[0]) in (Role.NAMES, Role.ORDER)
    return (
        (is_of_players and _numbered(below) < 0.5)
        or _numbered(written) >= 0.5
        or len(set(written)) < len(written) - 1
        or share(heading in under for heading in written) > 0.5
    )


def _numbered(written: Iterable[str]) -> float:
    return share(any(map(str.isdecimal, cell)) for cell in written)


def read(tables: Sequence[Table], inquiry: Inquiry) -> list[Result]:
    words = filter(None, tables[0].header.words())
    inquiry.sheet_known_by = list(words)[:_ENOUGH_TO_KNOW_IT_BY]
    cast = Cast()
    sheets = [
        [(block, _lines(block, cast, inquiry)) for block in _blocks(table, inquiry)]
        for table in tables
    ]
    written = [line for sheet in sheets for _, each in sheet for line in each.lines]
    first_rows = [(line.date, line.hands) for line in written[:_ENOUGH_TO_KNOW_IT_BY]]
    calendar = Calendar((line.date for line in written), inquiry, known_by=first_rows)
    results: list[Result] = []
    for sheet in filter(None, sheets):
        if any(line.hands or line.losers for _, each in sheet for line in each.lines):
            judge = scoring.of([each for _, each in sheet], cast, inquiry)
            inquiry.sentences.append(judge.sentence)
            calendar.turn_to(sheet[0][0])
            for block, each in sheet:
                results += _results(block, each, judge, calendar, inquiry)
    inquiry.row_known_by = None
    return results


def _blocks(table: Table, inquiry: Inquiry) -> Iterator[Block]:
    sheet, first, is_grid = table
    parts = grid.split(sheet, first) if is_grid else [(first, list(sheet.below(first)))]
    for header, all_rows in parts:
        roles = dates.find_columns(header, all_rows)
        find_totals = totals.by_label_or_figures if is_grid else totals.by_label
        sums = find_totals(header, all_rows, max(roles, default=None))
        rows = [row for row in all_rows if row.number not in sums]
        for row in (row for row in all_rows if row.number in sums):
            inquiry.leave_out(sheet.where(row), say("it holds totals."))
        if is_grid:
            roles = grid_columns.guess(Block(sheet, header, rows, roles), inquiry) | roles
        else:
            roles = list_columns.guess(header, rows, inquiry) | roles
        if inquiry.waits_for("result"):
            return
        block = _as_decided(Block(sheet, header, rows, roles), inquiry)
        if _WITH_RESULTS & set(block.roles.values()):
            yield block


def _as_decided(block: Block, inquiry: Inquiry) -> Block:
    """Apply the roles that the user chose. A choice holds for every column with that heading."""
    sheet, header = block.sheet, block.header
    used = {column for row in block.rows for column, _ in row.filled()}
    roles, keys = dict[int, Role](), set[str]()
    for column in sorted(used | set(block.roles)):
        key = f"meaning-{plain(header.at(column))[:40].replace(' ', '-') or column + 1}"
        key += f"-{column + 1}" if key in keys else ""
        keys.add(key)
        guess, called = block.roles.get(column, Role.NOTHING), sheet.column(header, column)
        if (role := Role(inquiry.decide(key, called, ROLES, guess))) != Role.NOTHING:
            roles[column] = role
        elif column in used:
            called += "," if header.at(column) else ""
            inquiry.leave_out(called, say("this reading does not use it."))
    return Block(sheet, header, block.rows, roles)


def _lines(block: Block, cast: Cast, inquiry: Inquiry) -> Lines:
    return grid.lines(block, cast) if block.columns(Role.PLAYER) else lists.lines(block, inquiry)


def _results(
    block: Block, lines: Lines, judge: Scoring, calendar: Calendar, inquiry: Inquiry
) -> Iterator[Result]:
    for line in lines.lines:
        where = block.sheet.where(line.row, line.part)
        if not (line.hands or line.losers):
            calendar.note_heading(line.row, where)
            inquiry.leave_out(where, say("it has no result."))
            continue
        if len(inquiry.first_rows) < ROWS_TO_SHOW:
            inquiry.first_rows[where] = _cells_of(line, block)
        is_usable, date = calendar.read(line.date, where)
        inquiry.row_known_by = date or where.key, line.hands, line.losers
        if (outcome := judge.outcome(where, line, lines.everyone)) and is_usable:
            yield Result(where, date, outcome.players, outcome.loser, away=outcome.away)


def _cells_of(line: Line, block: Block) -> list[tuple[str, str]]:
    if (
        block.columns(Role.SCORE) and len(block.columns(Role.NAMES)) == 1
    ):  # they are in several rows
        return list(line.hands)
    return [(block.header.at(n), cell) for n, cell in line.row.filled() if n in block.roles]
