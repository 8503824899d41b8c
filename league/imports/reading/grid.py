"""Sheets with a column for each player and a row for each deal."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from league.common.errors import Refusal
from league.common.i18n import say
from league.imports.reading import cells, dates, headings
from league.imports.reading.layout import Block, Kind, Line, Lines, Role
from league.imports.reading.people import Cast
from league.imports.reading.sheet import ROWS_TO_FIND_A_HEADER, Row, Sheet, plain

_DID_NOT_COME = {"0", "false", "no", "n"}


def value_columns(row: Row) -> list[int]:
    """The columns that hold results. Any words can be marks, if one of them appears twice in the
    row.
    """
    times = Counter(cells.mark(cell) for _, cell in row.filled() if not cells.is_absent(cell))
    return [
        column
        for column, cell in row.filled()
        if cells.is_value(cell) or times[cells.mark(cell)] > 1
    ]


def find_header(sheet: Sheet) -> Row | None:
    """Of the rows with names over the first deal, the one that says Date, or else the last."""
    top = sheet.rows[:ROWS_TO_FIND_A_HEADER]
    deals = [(index, value_columns(row)) for index, row in enumerate(top)]
    for index, columns in deals:
        if len(columns) > 1 and (header := _header_among(top[:index], columns)):
            return header
    # Some sheets mark only the loser.
    for index, columns in deals:
        marked = [n for n in columns if not cells.is_figure(top[index].at(n))]
        header = _header_among(top[:index], None) if marked else None
        if header and any(_names(header, [column]) for column in marked):
            return header
    return None


def _header_among(rows: Sequence[Row], columns: Sequence[int] | None) -> Row | None:
    def likelihood(row: Row) -> tuple[bool, int]:
        return "date" in row.words(), len(_names(row, columns))

    above = [row for row in rows if len(_names(row, columns)) > 1]
    return max(reversed(above), key=likelihood, default=None)


def _names(row: Row, columns: Sequence[int] | None) -> set[str]:
    written = row.cells if columns is None else map(row.at, columns)
    return {plain(cell) for cell in written if cells.is_text(cell) and headings.may_be_a_name(cell)}


def with_headings_joined(sheet: Sheet) -> Sheet:
    """Makes one header of two, where each name stands over its own "Place" and "Drink"."""
    top = sheet.rows[:ROWS_TO_FIND_A_HEADER]
    for index, (upper, lower) in enumerate(pairwise(top)):
        measured = [plain(cell) for cell in lower.cells if cells.is_text(cell)]
        times = Counter(filter(headings.measure_of, measured))
        is_of_pairs = any(headings.role_of(cell) == Role.NAMES for cell in measured)
        if 1 < max(times.values(), default=0) <= len(_names(upper, None)) and not is_of_pairs:
            joined, name = [], ""
            for column, cell in enumerate(lower.cells):
                name = upper.at(column) or name
                is_owned = cell and measured.count(plain(cell)) > 1
                joined.append(f"{name} {cell}" if is_owned else cell or upper.at(column))
            rows = [*top[:index], Row(lower.number, joined), *sheet.rows[index + 2 :]]
            return Sheet(sheet.name, rows, sheet.is_turned)
    return sheet


def split(sheet: Sheet, header: Row) -> Iterator[tuple[Row, list[Row]]]:
    """Each header with its rows."""
    names, rows = _names(header, None), list[Row]()
    for row in sheet.rows[sheet.rows.index(header) + 1 :]:
        if row.cells == header.cells:
            continue
        has_values = any(cells.is_value(cell) for _, cell in row.filled())
        if has_values or len(names.intersection(row.words())) < 2 or value_columns(row):
            rows.append(row)
        else:
            yield header, rows
            header, rows = row, []
            names |= _names(header, None)
    yield header, rows


def lines(block: Block, cast: Cast) -> Lines:
    names = _players(block, cast)
    loser_column, winner_column = (
        next(iter(block.columns(role)), None) for role in (Role.LOSER, Role.WINNER)
    )
    found = []
    for row, date in zip(block.rows, dates.texts(block), strict=True):
        hands = [(names[column], cell) for column, cell in row.filled() if column in names]
        if loser_column is not None:
            hands = [hand for hand in hands if _says_they_came(hand[1])]
        elif all(cells.is_absent(cell) for _, cell in hands) or _is_a_subheading(hands, row, block):
            hands = []
        losers = list(filter(None, [row.at(loser_column)]))
        found.append(Line(row, date, hands, losers, row.at(winner_column)))
    said = (
        headings.measure_of(block.header.at(min(names)))
        if headings.owners(block.header.cells)
        else None
    )
    kind = said if loser_column is None else Kind.NAMED
    return Lines(found, kind, list(names.values()), _is_titled_wins(block))


def _is_titled_wins(block: Block) -> bool:
    above = takewhile(lambda row: row != block.header, block.sheet.rows[:ROWS_TO_FIND_A_HEADER])
    said = {word for row in above for cell in row.cells for word in headings.words(cell)}
    return bool(said & {"winners", *cells.WIN_WORDS}) and not said & {
        "losers",
        "losses",
        *cells.LOSS_WORDS,
    }


def _players(block: Block, cast: Cast) -> dict[int, str]:
    header, where = block.header, block.sheet.where(block.header)
    owners, names, seen = headings.owners(header.cells), {}, set()
    for column in block.columns(Role.PLAYER):
        if not plain(name := owners.get(column, header.at(column))):
            called = block.sheet.column(header, column).lower()
            raise Refusal(
                say("{where}: {column} has results but no name.", where=where, column=called)
            )
        if (person := cast.person(name, where)) in seen:
            raise Refusal(
                say(
                    "{where}: two columns are headed {name}. "
                    "If they are two people, add a (nickname) to one.",
                    where=where,
                    name=person.name,
                )
            )
        seen.add(person)
        names[column] = name
    return names


def _says_they_came(cell: str) -> bool:
    return not cells.is_absent(cell) and cells.mark(cell) not in _DID_NOT_COME


def _is_a_subheading(hands: Sequence[tuple[str, str]], row: Row, block: Block) -> bool:
    """Whether the row is a heading, such as a night's name. Unlike marks, its words do not recur
    below.
    """
    if any(cells.is_value(cell) for _, cell in hands):
        return False
    said = {cell for _, cell in hands if not cells.is_absent(cell)}
    others = (each for each in block.rows[:ROWS_TO_FIND_A_HEADER] if each.number != row.number)
    return not any(said.intersection(each.cells) for each in others if len(value_columns(each)) > 1)
