"""The first half of reading: from a table's rows to its deals as written. It guesses nothing."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from league.common.errors import Refusal
from league.common.i18n import say
from league.imports.reading import cells, dates, headings
from league.imports.reading.location import Location
from league.imports.reading.mapping import Layout, Role, Roles, column_with, columns_with
from league.imports.reading.sheet import Row, Table, plain

_COMMAS = ",;\n\t،，"  # noqa: RUF001
# By whether a cell has commas. A slash can be part of a name, as in "Anu d/o Ravi".
_SEPARATOR = {
    has_commas: re.compile(rf"(?:{marks}|\s(?:and|&|\+)\s)(?![^()]{{,40}}\))")
    for has_commas, marks in ((True, f"[{_COMMAS}]"), (False, r"[|&>→+]|/(?![oO]\b)"))
}
NAME_AND_SCORE = re.compile(r"\s*(.{1,100}?)[\s:=(]+([+−-]?\d+(?:\.\d+)?)\)?\s*")

# A name, and the mark, place or points that go with it.
Hands = Sequence[tuple[str, str]]
Figures = dict[str, float]
DatedRows = Iterator[tuple[Row, str]]


class Line(NamedTuple):
    """One deal, as it is written. With no hands and no losers, it is a row that has no result."""

    row: Row
    where: Location
    date: str
    hands: Hands
    # A cell that joins two names where one is expected.
    team: str = ""
    losers: Sequence[str] = ()
    winner: str = ""
    game: Sequence[str] = ()

    @property
    def figures(self) -> Figures:
        """What the line adds to each player's total."""
        return {name: n for name, cell in self.hands if (n := cells.weight(cell)) is not None}

    def at_end(self, end: Callable[[Iterable[float]], float]) -> set[str]:
        """The plain names of those who have the `max` figure, or the `min`."""
        figures = self.figures
        return {plain(name) for name in figures if figures[name] == end(figures.values())}


def lines(table: Table, layout: Layout, roles: Roles) -> list[Line]:
    losers, winners = column_with(roles, Role.LOSER), column_with(roles, Role.WINNER)
    games, found = columns_with(roles, Role.GAME), list[Line]()
    read = {Layout.GRID: _grid, Layout.LIST: _list, Layout.ROWS: _rows}[layout]
    for line in read(table, roles, dates.with_rows(table, roles)):
        row, loser = line.row, line.row.at(losers)
        is_one_name = loser and any(plain(loser) == plain(name) for name, _ in line.hands)
        named = [loser] if is_one_name else list(names_in(loser))
        game = [row.at(column) for column in games]
        found.append(line._replace(losers=named, winner=row.at(winners), game=game))
    return found


@lru_cache(maxsize=4096)
def names_in(cell: str) -> tuple[str, ...]:
    has_commas = any(mark in cell for mark in _COMMAS)
    if not has_commas and (cell.isdecimal() or cells.is_absent(cell)):
        return ()
    pieces = _SEPARATOR[has_commas].split(cell)
    return tuple(name.strip() for name in pieces if plain(name))


@lru_cache(maxsize=4096)
def is_team(cell: str) -> bool:
    return len(names_in(cell)) > 1 and not any(mark in cell for mark in f"{_COMMAS}>→|")


def player_names(table: Table, roles: Roles) -> dict[int, str]:
    """The name of each player of a grid, by column."""
    owners = {n: name for each in headings.owners(table.header.cells).values() for n, name in each}
    return {n: owners.get(n, table.header.at(n)) for n in columns_with(roles, Role.PLAYER)}


def _grid(table: Table, roles: Roles, rows: DatedRows) -> Iterator[Line]:
    names, seen = player_names(table, roles), set[str]()
    for column, name in names.items():
        if not plain(name) or plain(name) in seen:
            # The header may be joined from several tabs, so a row shows which has the fault.
            filled = (row for row in table.rows if not cells.is_absent(row.at(column)))
            twice = say("Two columns are headed {name}. Give each a different name.", name=name)
            problem = twice if plain(name) else say("A column has results, but no player’s name.")
            raise Refusal(f"{next(filled, table.header).where()}: {problem}")
        seen.add(plain(name))
    teams = {column: name for column, name in names.items() if is_team(name)}
    for row, date in rows:
        hands = [(names[column], cell) for column, cell in row.filled() if column in names]
        is_empty = all(cells.is_absent(cell) for _, cell in hands)
        team = next((name for n, name in teams.items() if not cells.is_absent(row.at(n))), "")
        yield Line(row, row.where(), date, [] if is_empty else hands, team)


def _list(table: Table, roles: Roles, rows: DatedRows) -> Iterator[Line]:
    """Names that are written once hold for the rest of their night."""
    named = columns_with(roles, Role.NAMES, Role.NAMES_AND_SCORES)
    scores, loser = columns_with(roles, Role.SCORE), column_with(roles, Role.LOSER)
    placed = _in_finishing_order(table, roles) if Role.ORDER in roles.values() else []
    if scores and len(scores) != len(named):
        raise Refusal(say("Each column of names needs one column of results."))
    # A single column is a list of players. Of several, each has one player.
    single = placed or (named if len(named) > 1 else [])
    night, names = "", [""] * len(named)
    for row, date in rows:
        written = [row.at(column) for column in named]
        names = written if any(written) or date not in ("", night) else names
        night = date or night
        if scores:
            pairs = zip(names, map(row.at, scores), strict=True)
            has_scores = any(map(row.at, scores))
            hands = [pair for pair in pairs if has_scores and names_in(pair[0])]
        elif Role.NAMES_AND_SCORES in roles.values():
            hands = [_split_score(each) for cell in written for each in names_in(cell)]
        else:
            holding = names if row.at(loser) else written
            hands = [(name, "") for cell in holding for name in names_in(cell)]
            hands = _by_place(row, placed, roles, hands) if placed else hands
        yield Line(row, row.where(), date, hands, next(filter(is_team, map(row.at, single)), ""))


def _in_finishing_order(table: Table, roles: Roles) -> list[int]:
    def place(column: int) -> tuple[bool, bool, float]:
        role = roles[column]
        return role == Role.LOSER, role != Role.WINNER, headings.place_of(table.header.at(column))

    return sorted(columns_with(roles, Role.WINNER, Role.ORDER, Role.LOSER), key=place)


def _by_place(
    row: Row, columns: Sequence[int], roles: Roles, players: Hands
) -> list[tuple[str, str]]:
    """Anyone who played and has no place comes after those who have, but before the loser."""
    hands, unplaced = list[tuple[str, str]](), len(columns) + 1
    # A column of winners or losers may only repeat the first place or the last.
    ends = {plain(name) for n in columns if roles[n] != Role.ORDER for name in names_in(row.at(n))}
    for place, column in enumerate(columns, 1):
        cell = str(unplaced + 1 if roles[column] == Role.LOSER else place)
        names = names_in(row.at(column))
        hands += [(n, cell) for n in names if roles[column] != Role.ORDER or plain(n) not in ends]
    known = {plain(name) for name, _ in hands}
    return hands + [(name, str(unplaced)) for name, _ in players if plain(name) not in known]


def _split_score(text: str) -> tuple[str, str]:
    match = NAME_AND_SCORE.fullmatch(text)
    return (match[1], match[2]) if match else (text, "")


def _rows(table: Table, roles: Roles, rows: DatedRows) -> Iterator[Line]:
    """A deal's rows share a date and numbers, until a name repeats.

    With several columns of results, each is a separate deal.
    """
    name_column = column_with(roles, Role.NAMES)
    counters, scores = columns_with(roles, Role.GAME, Role.DEAL), columns_with(roles, Role.SCORE)
    groups, latest = list[tuple[Row, str, dict[str, Row]]](), dict[object, dict[str, Row]]()
    key = ("",) * (1 + len(counters))
    for row, date in rows:
        written = (date, *(cells.mark(row.at(column)) for column in counters))
        key = tuple(now or before for now, before in zip(written, key, strict=True))
        if not names_in(name := row.at(name_column)):
            groups.append((row, key[0], {}))
            continue
        if key not in latest or plain(name) in map(plain, latest[key]):
            latest[key] = {}
            groups.append((row, key[0], latest[key]))
        latest[key][name] = row
    for first, date, group in groups:
        team = next(filter(is_team, group), "")
        if len(scores) < 2 or not group:
            hands = [(n, row.at(column_with(roles, Role.SCORE))) for n, row in group.items()]
            yield Line(first, first.where(), date, hands, team)
            continue
        for column in scores:
            if hands := [(name, cell) for name, row in group.items() if (cell := row.at(column))]:
                yield Line(first, first.where(table.header.at(column)), date, hands, team)
