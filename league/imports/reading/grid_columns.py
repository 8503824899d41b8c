"""Which of a grid's columns are players'. The others count, number, total, tick or comment."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from itertools import pairwise

from league.common.i18n import say
from league.imports.reading import cells, figures, grid, headings, marks
from league.imports.reading.layout import Block, Kind, Role
from league.imports.reading.questions import Inquiry
from league.imports.reading.sheet import NOTES, Row, plain, quoted, sample, share

# How often each mark or number is in a column.
Contents = Mapping[int, Counter[str]]

_LONGEST_MARK = 2
# To tell a column by its figures alone.
_FEWEST_ROWS, _ROWS_TO_BE_SURE = 4, 6
_TICKS = {"true", "false", *cells.TICKS}


def guess(block: Block, inquiry: Inquiry) -> dict[int, Role]:
    """Guess each column's role. The date columns of `block` are already known."""
    header, rows = block.header, [row for row in block.rows if grid.value_columns(row)]
    contents = {n: times for n, times in _contents(rows).items() if n not in block.roles}
    owners = headings.owners(header.cells)
    named = list(owners) or [n for n, each in header.filled() if headings.may_be_a_name(each)]
    filled = {column: contents[column] for column in named if column in contents}
    said = inquiry.answer_to("cells", [Kind.MARKS, Kind.PLACES, Kind.POINTS])
    if said != Kind.MARKS and (said or _holds_numbers(filled, sample(rows))):
        players = _of_numbers(filled, header, sample(rows))
    else:
        players = _of_marks(filled if owners else contents, block, rows, inquiry)
    # Where only losers are marked, someone who never lost has an empty column.
    used = {column for row in block.rows for column, _ in row.filled()}
    players += [column for column in named if column not in used]
    return dict.fromkeys(players, Role.PLAYER) | _naming_players(block, players)


def _contents(rows: Sequence[Row]) -> Contents:
    contents: dict[int, Counter[str]] = {}
    for (column, cell), times in sorted(Counter(n for row in rows for n in row.filled()).items()):
        if not cells.is_absent(cell):
            contents.setdefault(column, Counter())[cells.mark(cell)] += times
    return contents


def _marks_in(rows: Sequence[Row], columns: Collection[int]) -> list[list[str]]:
    return [
        [cells.mark(cell) for n, cell in row.filled() if n in columns and not cells.is_absent(cell)]
        for row in rows
    ]


def _has_figures(times: Counter[str]) -> bool:
    found = sum(times[mark] for mark in times if cells.is_figure(mark))
    return 2 * found >= times.total() or (found > 1 and 20 * found > times.total())


def _holds_numbers(contents: Contents, rows: Sequence[Row]) -> bool:
    numeric = [column for column, times in contents.items() if _has_figures(times)]
    marked = {n for n in contents if n not in numeric and any(map(cells.is_value, contents[n]))}
    # Those who mostly come first, or score little, have columns much like a loser's.
    with_figures = sum(any(map(cells.is_figure, times)) for times in contents.values())
    in_rows = share(any(map(cells.is_figure, row)) for row in _marks_in(rows, contents))
    if with_figures > max(1, len(contents) / 2) and in_rows > 0.5:
        return True
    if len(numeric) < 2:
        return len(numeric) == len(marked) == 1
    written = _marks_in(rows, marked)
    return len(marked) < len(numeric) or marks.once_a_row(written, marks.losing(written)) <= 0.5


def _of_numbers(contents: Contents, header: Row, rows: Sequence[Row]) -> list[int]:
    extras = headings.extras(header.cells)
    columns = [n for n, times in contents.items() if n not in extras and _is_numeric(times)]

    def numbers(among: Sequence[int]) -> list[list[float]]:
        return [figures.numbers_in([row.at(column) for column in among]) for row in rows]

    def without(column: int) -> list[int]:
        return [each for each in columns if each != column]

    def fit(among: Sequence[int]) -> float:
        """How well these columns read as places with no gap and no tie."""
        return share(sorted(row) == list(range(1, len(row) + 1)) for row in numbers(among))

    for is_a_helper in (_numbers_rows, _is_ticked, _counts_players, _sums_up):
        if fit(columns) > 0.9:
            return columns
        for column in columns if len(rows) >= _FEWEST_ROWS else ():
            if len(columns) > 2 and is_a_helper(numbers([column]), numbers(without(column))):
                columns = without(column)
    # Such as minutes or drinks, beside places. Without a player, places would have gaps.
    small = [n for n in columns if share(map(_could_be_a_place, contents[n].elements())) > 0.9]
    for among in (small, *([each for each in small if each != column] for column in small)):
        spoil_it = not figures.are_places(numbers(columns))
        if spoil_it and len(among) > 2 and len(rows) > 2 and fit(among) > 0.9:
            return among
    return columns


def _could_be_a_place(mark: str) -> bool:
    return figures.is_ranking(figures.numbers_in([mark]))


def _is_numeric(times: Counter[str]) -> bool:
    """Whether a column is numbers, apart from its commonest word, which may mean absent."""
    words = sorted(times[mark] for mark in times if cells.number(mark) is None)
    return times.total() - sum(words) > sum(words[:-1])


def _numbers_rows(own: list[list[float]], others: list[list[float]]) -> bool:
    """Whether the column numbers the rows: upwards, perhaps restarting each night, or downwards."""
    figures = [figure for row in own for figure in row]
    if len(figures) < len(own):
        return False
    steps = [
        1 if later == earlier + 1 else 0 if later == 1 else None
        for earlier, later in pairwise(figures)
    ]
    is_sure = len(own) >= _ROWS_TO_BE_SURE or all(steps)
    counts_down = all(later == earlier - 1 for earlier, later in pairwise(figures))
    return counts_down or (None not in steps and share(steps) > 0.6 and is_sure)


def _is_ticked(own: list[list[float]], others: list[list[float]]) -> bool:
    figures = [figure for row in own for figure in row]
    rest = [figure for row in others for figure in row]
    is_unlike_the_rest = share(figure in (0, 1) for figure in rest) < 0.25
    return len(figures) >= _ROWS_TO_BE_SURE and set(figures) == {0, 1} and is_unlike_the_rest


def _counts_players(own: list[list[float]], others: list[list[float]]) -> bool:
    return share(mine == [len(rest)] for mine, rest in zip(own, others, strict=True)) > 0.9


def _sums_up(own: list[list[float]], others: list[list[float]]) -> bool:
    return all(mine == [round(sum(rest), 6)] for mine, rest in zip(own, others, strict=True))


def _of_marks(contents: Contents, block: Block, rows: Sequence[Row], inquiry: Inquiry) -> list[int]:
    header = block.header
    owners = headings.owners(header.cells)
    named = {n for n in contents if n in owners or headings.may_be_a_name(header.at(n))}
    known = _vocabulary({n: contents[n] for n in named}, header)
    verdicts = {
        column: _is_a_players(owners.get(column, header.at(column)), times, known)
        for column, times in contents.items()
    }
    likely = {column for column, verdict in verdicts.items() if verdict}
    is_attendance = Role.LOSER in _naming_players(block, list(likely)).values()
    ticks = set() if is_attendance else _beside_the_loser(likely, sample(rows))
    # Where 0 is for the loser, someone who has never lost looks the same.
    is_sure = marks.once_a_row(_marks_in(sample(rows), likely), {"0"}) < 0.9
    for column, verdict in verdicts.items():
        if verdict is None or column in ticks:
            question = say(
                "Is column {number}, headed {heading}, a player’s?",
                number=column + 1,
                heading=quoted(header.at(column)),
            )
            usually = "no" if column in ticks and is_sure else None
            key, options = f"column-{column + 1}", {"yes": say("Yes"), "no": say("No")}
            answer = inquiry.ask(key, question, options, usually, about=plain(header.at(column)))
            verdicts[column] = answer == "yes"
    return [column for column, verdict in verdicts.items() if verdict]


def _vocabulary(contents: Contents, header: Row) -> set[str]:
    """The sheet's marks: the values shared by the columns that contain its commonest value."""
    names = set(header.words())
    spread = Counter(mark for times in contents.values() for mark in times if mark not in names)
    commonest = max(spread, key=spread.__getitem__, default="")
    core = Counter(mark for times in contents.values() if commonest in times for mark in times)
    return {mark for mark in core if core[mark] > 1 or cells.is_value(mark)} - names


def _is_a_players(heading: str, times: Counter[str], known: set[str]) -> bool | None:
    """Whether the column is a player's, or None if the user should be asked."""
    usual = {mark for mark in times if cells.usual_meaning(mark) and mark not in _TICKS}
    marked = sum(times[mark] for mark in times if mark in known or mark in usual)
    is_mostly_marks = 2 * marked > times.total()
    has_played = any(cells.usual_meaning(mark) == cells.PLAYED for mark in times)
    if plain(heading) and not headings.may_be_a_name(heading):
        # Someone may really be called Day.
        may_be_one = is_mostly_marks and has_played and not _has_figures(times)
        return None if may_be_one and plain(heading) not in NOTES else False
    if _has_figures(times) or (not marked and set(times) <= _TICKS):
        return False
    if is_mostly_marks:
        return True
    return None if marked or max(map(len, times)) <= _LONGEST_MARK else False


def _beside_the_loser(columns: set[int], rows: Sequence[Row]) -> set[int]:
    """Columns that show a loss only in rows where a player loses too, as ticks do."""
    written = _marks_in(rows, columns)
    lost = {mark for row in written for mark in row if cells.usual_meaning(mark) == cells.LOST}
    ticks, losses = set(), [sum(mark in lost for mark in row) for row in written]
    for column in columns:
        own = [cells.mark(row.at(column)) in lost for row in rows]
        others = [total - mine for total, mine in zip(losses, own, strict=True)]
        is_never_alone = all(count for count, mine in zip(others, own, strict=True) if mine)
        if sum(own) > 1 and is_never_alone and share(count == 1 for count in others) > 0.9:
            ticks.add(column)
    own_marks = marks.losing(written) - {"0"}
    needs_all = marks.once_a_row(written, own_marks) > 0.9
    return ticks if len(columns - ticks) > 1 and not needs_all else set()


def _naming_players(block: Block, players: Sequence[int]) -> dict[int, Role]:
    """Columns that name players. A loser column is used if the grid shows only who came."""
    column_of = {plain(block.header.at(column)): column for column in players}
    roles: dict[int, Role] = {}
    for column, heading in block.header.filled():
        rows = [row for row in sample(block.rows) if plain(row.at(column)) in column_of]
        role = headings.role_of(heading) if rows else None
        is_like_another = (
            sum(row.at(n) == row.at(column_of[plain(row.at(column))]) for n in players) > 1
            for row in rows
        )
        if role == Role.WINNER or (role == Role.LOSER and share(is_like_another) > 0.5):
            roles[column] = role
    return roles
