"""Sheets whose cells are finishing places or points."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from league.common.errors import Refusal
from league.common.i18n import say
from league.imports.reading import cells, marks
from league.imports.reading.cells import ABSENT, LOST
from league.imports.reading.layout import Kind, Line
from league.imports.reading.location import Location
from league.imports.reading.people import Cast, Outcome, got_away, is_playable, the_last
from league.imports.reading.questions import SKIP, Inquiry
from league.imports.reading.results import MOST_PLAYERS, only_winners
from league.imports.reading.sheet import quoted, sample, share

HIGHEST, LOWEST = "highest", "lowest"
_ROWS_TO_BE_SURE = 6


def numbers_in(written: Sequence[str]) -> list[float]:
    return [figure for cell in written if (figure := cells.number(cell)) is not None]


def is_ranking(row: Sequence[float], *, may_have_gaps: bool = True) -> bool:
    """Whether the row is a ranking, in which ties share a place, as in 1, 2, 2, 4 or 1, 2, 2, 3."""
    places, distinct = sorted(row), sorted(set(row))
    if not all(place in range(1, MOST_PLAYERS + 1) for place in distinct):
        return False
    return (
        (may_have_gaps and places == distinct)
        or distinct == list(range(1, len(distinct) + 1))
        or all(places.index(place) + 1 == place for place in distinct)
    )


def are_places(rows: Sequence[Sequence[float]]) -> bool:
    """Whether the rows are finishing places. A guest who has no column may leave a gap, even at
    first.
    """
    rows = [row for row in rows if len(row) > 1]
    return share(map(is_ranking, rows)) > 0.7 and share(1 in row for row in rows) >= 0.5


def ask_which_lost(inquiry: Inquiry, *, may_skip: bool = False) -> str | None:
    options = {HIGHEST: say("The highest lost"), LOWEST: say("The lowest lost")}
    options |= {SKIP: say("Leave out the plays that have only points")} if may_skip else {}
    question = say("The results are points. Did the highest or the lowest lose?")
    return inquiry.ask("lost", question, options, usually=SKIP if may_skip else None)


def check_not_running_totals(lines: Sequence[Line]) -> None:
    by_name: dict[str, list[float]] = defaultdict(list)
    for line in sample(lines):
        for name, cell in line.hands:
            by_name[name] += numbers_in([cell])
    rising = [each for each in by_name.values() if len(each) >= _ROWS_TO_BE_SURE]
    steps = [later - earlier for each in rising for earlier, later in pairwise(each)]
    if len(rising) > 1 and min(steps) >= 0 and share(steps) > 1 / (len(rising) + 1):
        raise Refusal(
            say(
                "Every player’s figure only ever rises, so these look like running totals. "
                "Each row needs the result of one deal."
            )
        )


class Figures:
    def __init__(self, kind: Kind, lines: Sequence[Line], cast: Cast, inquiry: Inquiry) -> None:
        self._kind, self._cast, self._inquiry = kind, cast, inquiry
        self._lost = ask_which_lost(inquiry) if kind == Kind.POINTS else HIGHEST
        self._words: dict[str, str | None] = {}
        self._ask_about_the_commonest_word(lines)
        rows = [[self._place(cell) for _, cell in line.hands] for line in sample(lines)]
        places = [[place for place in row if place is not None] for row in rows]
        if self._lost and share(map(_tells_only_the_winner, filter(None, places))) > 0.9:
            raise only_winners()

    @property
    def sentence(self) -> str:
        if self._kind == Kind.POINTS:
            if self._lost == HIGHEST:
                return say("Cells are points; the highest lost.")
            if self._lost == LOWEST:
                return say("Cells are points; the lowest lost.")
            return say("Cells are points.")
        if self._kind == Kind.ORDER:
            return say("Names are in finishing order; the last place lost.")
        return say("Cells are finishing places; the last place lost.")

    def outcome(self, where: Location, line: Line, everyone: Sequence[str]) -> Outcome | None:
        if None in self._words.values():
            return None
        players, places = [], []
        for name, cell in line.hands:
            if (place := self._place(cell)) is not None:
                players.append(self._cast.person(name, where))
                places.append(place)
            elif not self._is_absent(cell, is_named=not everyone):
                problem = (
                    say("{cell}, for {name}, is no number.", cell=quoted(cell), name=name)
                    if cell
                    else say("{name} has no result.", name=name)
                )
                self._inquiry.ask_about_row(where, problem)
                return None
        if not (is_playable(where, players, self._inquiry) and self._lost):
            return None
        placed = dict(zip(players, places, strict=True))
        if (loser := the_last(where, placed, self._inquiry)) is None:
            return None
        away = () if self._kind == Kind.POINTS else got_away(placed, loser)
        return Outcome(tuple(players), loser, away)

    def _place(self, cell: str) -> float | None:
        """The cell as a number, signed so that the greatest in a row is the loser's."""
        if (figure := cells.number(cell)) is None:
            word = cells.mark(cell)
            return inf if word in cells.LOSS_WORDS or self._words.get(word) == LOST else None
        if self._kind == Kind.PLACES and figure == 0:
            return None
        return -figure if self._lost == LOWEST else figure

    def _is_absent(self, cell: str, *, is_named: bool) -> bool:
        """Someone who is named in a row has played, even if their result was forgotten."""
        if not cell:
            return not is_named
        return cells.is_absent(cell) or cells.mark(cell) == "0" or cells.mark(cell) in self._words

    def _ask_about_the_commonest_word(self, lines: Sequence[Line]) -> None:
        """The commonest word usually means absent. If it comes once in each row, it may mark the
        loser.
        """
        written = Counter(cell for line in lines for _, cell in line.hands)
        words = Counter[str]()
        for cell, times in written.items():
            if self._place(cell) is None and not cells.is_absent(cell):
                words[cells.mark(cell)] += times
        for word, times in words.most_common(1):
            if times > 1 and word not in cells.WIN_WORDS and not any(map(str.isdecimal, word)):
                rows = [[cells.mark(cell) for _, cell in line.hands] for line in sample(lines)]
                spelt = next(cell for cell in written if cells.mark(cell) == word)
                self._words[word] = self._inquiry.ask(
                    marks.key_for(word),
                    say("What does {cell} mean, among the numbers?", cell=quoted(spelt)),
                    {ABSENT: say("It means absent"), LOST: say("It means lost")},
                    usually=None if marks.once_a_row(rows, {word}) > 0.8 else ABSENT,
                )


def _tells_only_the_winner(places: Sequence[float]) -> bool:
    return 1 < places.count(max(places)) == len(places) - 1
