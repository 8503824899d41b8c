"""A row a deal, under the headings Date, Players and Loser."""

import re
from itertools import islice

from league.sheets.reading import dates
from league.sheets.reading.inquiry import Inquiry
from league.sheets.reading.results import Result
from league.sheets.reading.sheet import (
    Cast,
    Row,
    Sheet,
    is_playable,
    is_totals,
    leave_out_column,
    plain,
    the_loser,
)

_LOSER = {"loser", "looser", "lost", "lost by", "who lost", "donkey", "kazhutha", "bhabhi"}
_PLAYERS = re.compile(r"players?( ?\d+)?|p\d+|guests?|played|who played|names")
_NOBODY = {"-", "–", "n/a", "none", "nobody"}
_COMMAS = ",;\n\t،，"  # noqa: RUF001
# By whether a cell has commas. If it has, a slash is part of a name, as in "Anu d/o Ravi".
_SEPARATOR = {
    has_commas: re.compile(rf"(?:[{marks}]|\s(?:and|&|\+)\s)(?![^()]{{,40}}\))")
    for has_commas, marks in ((True, _COMMAS), (False, "/|&"))
}


def _columns(header: Row) -> tuple[list[int], int | None]:
    words = header.words()
    players = [column for column, word in enumerate(words) if _PLAYERS.fullmatch(word)]
    return players, next((column for column, word in enumerate(words) if word in _LOSER), None)


def find_header(sheet: Sheet) -> Row | None:
    def is_header(row: Row) -> bool:
        players, loser = _columns(row)
        if not players or loser is None:
            return False
        # A grid may have a column for the number of players, and another for the loser.
        cells = [each.at(column) for each in islice(sheet.below(row), 5) for column in players]
        return not any(cells) or not all(cell.isdecimal() for cell in cells if cell)

    return sheet.first(is_header)


def read(sheet: Sheet, inquiry: Inquiry) -> list[Result]:
    header = find_header(sheet)
    assert header
    player_columns, loser_column = _columns(header)
    rows = list(sheet.below(header))
    date_column = dates.find_column(header, rows)
    calendar, cast = dates.Dates((row.at(date_column) for row in rows), inquiry), Cast()
    for column in set(range(len(header.cells))) - {date_column, loser_column, *player_columns}:
        if any(row.at(column) for row in rows):
            leave_out_column(header, column, inquiry)

    results = []
    for row in rows:
        where, cell = sheet.where(row), row.at(loser_column)
        names = [name for column in player_columns for name in _names(row.at(column))]
        if len(names) < 2 and (is_totals(row, header) or not (names or cell)):
            calendar.note_heading(row, where)
            inquiry.leave_out(where, "it has no result.")
            continue
        is_usable, date = calendar.read(row.at(date_column), where)
        players = tuple(cast.person(name, where) for name in names)
        if not is_playable(where, players, inquiry):
            continue
        is_one_name = plain(cell) in map(plain, names)
        marked = [cast.person(name, where) for name in ([cell] if is_one_name else _names(cell))]
        loser = the_loser(where, players, marked, inquiry)
        if loser and is_usable:
            results.append(Result(where, date, tuple(dict.fromkeys([*players, loser])), loser))
    return results


def _names(cell: str) -> list[str]:
    if cell.isdecimal() or plain(cell) in _NOBODY:
        return []
    has_commas = any(mark in cell for mark in _COMMAS)
    return [name for name in _SEPARATOR[has_commas].split(cell) if plain(name)]
