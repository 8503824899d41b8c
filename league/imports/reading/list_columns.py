"""The header and columns of a sheet whose cells name its players."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from league.common.i18n import say
from league.imports.reading import cells, dates, headings, lists
from league.imports.reading.layout import Role
from league.imports.reading.location import Location, Unit
from league.imports.reading.questions import Inquiry
from league.imports.reading.sheet import ROWS_TO_FIND_A_HEADER, Row, Sheet, plain, share

NO_HEADER = Row(0, [])
_ROWS_TO_LOOK_AT = 60


def find_header(sheet: Sheet, *, is_last_resort: bool = False) -> Row | None:
    """A grid may name its winners and losers too, so those columns alone are a last resort."""

    def is_header(row: Row) -> bool:
        if not (headings.numbered(row.cells) or any(map(headings.role_of, row.cells))):
            return False
        rows = list(islice(sheet.below(row), _ROWS_TO_LOOK_AT))
        roles = _by_heading(row, rows)
        return bool(roles) if is_last_resort else _is_enough(row, rows, roles)

    return sheet.first(is_header) or _header_over_names(sheet, needs_scores=not is_last_resort)


def guess(header: Row, rows: Sequence[Row], inquiry: Inquiry) -> dict[int, Role]:
    rows = rows[:5000]
    roles = _by_heading(header, rows) or dict.fromkeys(_sharing_names(rows), Role.NAMES)
    if {Role.LOSER, Role.ORDER} & set(roles.values()):
        return roles
    named = [column for column, role in roles.items() if role == Role.NAMES]
    scores = _scores(header, rows, named)
    if len(named) != 1 or not _has_a_row_a_player(rows, named[0]):
        return roles | dict.fromkeys(scores, Role.SCORE)
    counters = [n for n, heading in header.filled() if headings.counts_deals(heading)]
    scores = scores or _ask_for_the_result(header, rows, [*roles, *counters], inquiry)
    return roles | dict.fromkeys(counters, Role.DEAL) | dict.fromkeys(scores, Role.SCORE)


def _has_a_row_a_player(rows: Sequence[Row], column: int) -> bool:
    """Whether each player has several rows. If nobody has two, the deals run across the columns."""
    written = _written(rows, column)
    is_one_name = (len(lists.names_in(cell)) == 1 for cell in written)
    return len(set(written)) < len(written) and share(is_one_name) > 0.9


def _ask_for_the_result(
    header: Row, rows: Sequence[Row], besides: Sequence[int], inquiry: Inquiry
) -> list[int]:
    width = max(len(row.cells) for row in rows)
    columns = [n for n in range(width) if n not in besides and _holds_values(rows, n)]
    columns = [column for column in columns if _written(rows, column)]
    deals = [n for n in columns if headings.numbers_a_deal(header.at(n))]
    if len(columns) < 2 or len(deals) > 1:
        return deals or columns
    options = {header.at(n) or f"Column {n + 1}": n for n in columns}
    question = say("Each row is one player’s part in a deal. Which column has their result?")
    labels = {key: header.at(n) or Location(Unit.COLUMN, n + 1) for key, n in options.items()}
    answer = inquiry.ask("result", question, labels)
    return [options[answer]] if answer else []


def _holds_values(rows: Sequence[Row], column: int) -> bool:
    written = _written(rows, column)
    return not written or share(map(cells.is_value, written)) > 0.5


def _written(rows: Sequence[Row], column: int) -> list[str]:
    return [cell for row in rows if not cells.is_absent(cell := row.at(column))]


def _holds_names(rows: Sequence[Row], column: int) -> bool:
    written = _written(rows, column)
    return share(not cells.is_value(cell) and not dates.readings(cell) for cell in written) > 0.5


def _by_heading(header: Row, rows: Sequence[Row]) -> dict[int, Role]:
    """Find columns of names by their headings. A count of players is not one, but an empty guest's
    is.
    """
    roles = {n: role for n, heading in header.filled() if (role := headings.role_of(heading))}
    bare = [column for column in roles if header.at(column).isdecimal()]
    places = [int(header.at(column)) for column in bare]
    if places != list(range(1, len(bare) + 1)) or not _differ_in_each_row(rows, bare):
        roles = {column: role for column, role in roles.items() if column not in bare}
    for alike in headings.numbered(header.cells):
        seats = [column for column in alike if _holds_names(rows, column)]
        if len(seats) > 1 and _differ_in_each_row(rows, seats):
            roles = dict.fromkeys(alike, Role.NAMES) | roles
    named = {column for column in roles if _holds_names(rows, column)}
    roles = {n: roles[n] for n in roles if n in named or (named and not _written(rows, n))}
    return roles | _with_the_same_names(header, rows, roles)


def _with_the_same_names(
    header: Row, rows: Sequence[Row], roles: dict[int, Role]
) -> dict[int, Role]:
    """Columns whose headings are the club's own, such as its seats or its word for last."""
    pool = {plain(cell) for column in roles for cell in _written(rows, column)}
    if Role.NAMES in roles.values() or len(pool.intersection(header.words())) > 1:
        return {}
    unknown = [n for n, _ in header.filled() if n not in roles and _holds_names(rows, n)]
    shared = _sharing_names(rows, unknown) if Role.LOSER in roles.values() else []
    alike = [n for n in unknown if n in shared or pool.intersection(map(plain, _written(rows, n)))]
    if Role.ORDER not in roles.values() and not _differ_in_each_row(rows, [*roles, *alike]):
        are_seats = len(alike) > 1 and _differ_in_each_row(rows, alike)
        return dict.fromkeys(alike, Role.NAMES) if are_seats else {}
    return {n: Role.ORDER for n in alike if _differ_in_each_row(rows, [*roles, n])}


def _is_enough(header: Row, rows: Sequence[Row], roles: dict[int, Role]) -> bool:
    times = Counter(role for column, role in roles.items() if _written(rows, column))
    names = {plain(cell) for column in roles for cell in _written(rows, column)}
    if times[Role.NAMES] and Role.LOSER in roles.values():
        return True
    if len(names.intersection(header.words())) > 1:
        return False  # its players have columns too
    if times[Role.ORDER] or times[Role.NAMES] > 1:
        return times.total() > 1
    named = [column for column, role in roles.items() if role == Role.NAMES]
    has_values = any(cells.is_value(cell) for row in rows for cell in row.cells)
    return bool(named and times[Role.WINNER]) or any(
        has_values and _has_a_row_a_player(rows, column)
        for column in named
        if "guest" not in plain(header.at(column))
    )


def _scores(header: Row, rows: Sequence[Row], named: Sequence[int]) -> list[int]:
    """The score column for each column of names: by its heading, or else the next one."""
    others = [n for n in range(len(header.cells)) if n not in named and _holds_values(rows, n)]
    measured = headings.best_measured(header.cells, others)
    if len(measured) == len(named):
        return measured
    beside = [column + 1 for column in named if column + 1 not in named]
    is_paired = len(beside) == len(named) > 1 and all(_holds_values(rows, n) for n in beside)
    return beside if is_paired and any(_written(rows, column) for column in beside) else []


def _sharing_names(rows: Sequence[Row], among: Sequence[int] | None = None) -> list[int]:
    """Columns that draw on the same names, and never have the same one in a row."""
    width = max((len(row.cells) for row in rows), default=0)
    among = range(width) if among is None else among
    pools = {n: set(map(plain, _written(rows, n))) for n in among if _holds_names(rows, n)}
    spread = Counter(name for pool in pools.values() for name in pool)
    columns = [n for n, pool in pools.items() if share(spread[name] > 1 for name in pool) >= 0.5]
    return columns if _differ_in_each_row(rows, columns) else []


def _differ_in_each_row(rows: Sequence[Row], columns: Sequence[int]) -> bool:
    named = ([plain(row.at(n)) for n in columns if _written([row], n)] for row in rows)
    return share(len(set(names)) == len(names) for names in named) > 0.95


def _header_over_names(sheet: Sheet, *, needs_scores: bool) -> Row | None:
    """Find the header by the names below it, for headings in another language or no headings."""
    top = sheet.rows[:ROWS_TO_FIND_A_HEADER]
    if len(columns := _sharing_names(top[1:])) < 2:
        return None
    times = Counter(plain(cell) for column in columns for cell in _written(top, column))
    first = next(
        n for n, row in enumerate(top) if any(times[plain(row.at(c))] > 1 for c in columns)
    )
    header = top[first - 1] if first else NO_HEADER
    if any(map(cells.is_figure, header.cells)):
        return None
    if needs_scores and (
        headings.owners(header.cells) or not _scores(header, top[first:], columns)
    ):
        return None
    return header
