"""The second half of reading: from deals as written to results. It guesses nothing."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from math import inf
from typing import NamedTuple

from league.common.i18n import say
from league.imports.reading import cells
from league.imports.reading.cells import ABSENT, LOST, PLAYED
from league.imports.reading.date_sequence import DateReader
from league.imports.reading.layouts import Line
from league.imports.reading.mapping import Kind, Layout, Mapping, Running
from league.imports.reading.people import People, got_away, is_playable, the_last, the_loser
from league.imports.reading.questions import SKIP, Inquiry
from league.imports.reading.results import Person, Result
from league.imports.reading.sheet import plain, quoted

DatedLines = Sequence[tuple[Line, date | None]]


class Deal(NamedTuple):
    line: Line
    result: Result


def in_order_of_play(
    lines: Sequence[Line], mapping: Mapping, date_reader: DateReader, inquiry: Inquiry
) -> DatedLines:
    """The lines that hold results, with their dates. Running totals become each deal's points."""
    dated = []
    for line in lines:
        if line.where in mapping.total_rows:
            continue
        if _has_a_result(line, mapping):
            is_usable, day = date_reader.read(line.date, line.where)
            if is_usable:
                dated.append((line, day))
        else:
            date_reader.start_night(line.date, line.where)
            if any(line.row.cells):
                inquiry.leave_out(line.where, say("It has no result."))
    dated = dated[::-1] if mapping.is_newest_first else dated
    return dated if mapping.running == Running.NO else list(differences(dated, mapping.running))


def _has_a_result(line: Line, mapping: Mapping) -> bool:
    """A grid's row of unknown words is a note or a subheading, unless it has a date."""
    if line.losers or line.date or mapping.layout != Layout.GRID:
        return bool(line.hands or line.losers)
    meanings = ((cell, mapping.marks.get(cells.mark(cell), ABSENT)) for _, cell in line.hands)
    return any(cells.is_value(cell) or meaning != ABSENT for cell, meaning in meanings)


def differences(dated: DatedLines, running: Running) -> Iterator[tuple[Line, date | None]]:
    totals, game = dict[str, float](), None
    for line, day in dated:
        this_game = day, line.game if any(line.game) or not game else game[1]
        if running == Running.RESTART and this_game != game:
            totals = {}
        game, hands = this_game, []
        for name, cell in line.hands:
            if (total := cells.number(cell)) is None:
                hands.append((name, cell))
            else:
                hands.append((name, f"{total - totals.get(plain(name), 0):z.6f}"))
                totals[plain(name)] = total
        yield line._replace(hands=hands), day


class Reader:
    """`columns` has the names of a grid's players."""

    def __init__(
        self, mapping: Mapping, columns: Sequence[str], people: People, inquiry: Inquiry
    ) -> None:
        self._mapping, self._columns = mapping, columns
        self._people, self._inquiry = people, inquiry
        self._rank_of = cache(self._rank)

    def result(self, line: Line, day: date | None) -> Result | None:
        """None if the row is left out, or waits for an answer."""
        where, kind, inquiry = line.where, self._mapping.kind, self._inquiry
        if (ranks := self._ranks(line)) is None:
            return None
        named = [self._people.person(name, where) for name in line.losers]
        players = [person for person, _ in ranks]
        if not is_playable(where, players, inquiry):
            return None
        placed, worst = dict(ranks), max(rank for _, rank in ranks)
        if len(named) == 1 and placed.get(named[0]) == worst and kind != Kind.PRESENT:
            loser: Person | None = named[0]
        elif kind in (Kind.MARKS, Kind.PRESENT):
            marked = [person for person, rank in ranks if rank == inf]
            loser = the_loser(where, players, marked or named, inquiry)
        else:
            loser = the_last(where, placed, inquiry)
        if loser is None:
            return None
        away = got_away(placed, loser) if kind in (Kind.PLACES, Kind.ORDER) else ()
        return Result(where, day, tuple(dict.fromkeys([*players, loser])), loser, away=away)

    def _ranks(self, line: Line) -> list[tuple[Person, float]] | None:
        """Each player, with a number that is greatest for the loser."""
        mapping, ranks, hands = self._mapping, [], line.hands
        if mapping.everyone:
            hands = list((dict.fromkeys(mapping.everyone, "") | dict(hands)).items())
        # The loser may be the one who has no place.
        are_numbers = mapping.kind in (Kind.PLACES, Kind.POINTS)
        unplaced = list(map(plain, line.losers)) if are_numbers else []
        if unplaced and mapping.layout == Layout.GRID:
            hands = [(name, cell) for name, cell in hands if not cells.is_absent(cell)]
            missing = (name for name in self._columns if name not in dict(hands))
            hands += [(name, "") for name in missing if plain(name) in unplaced]
        for position, (name, cell) in enumerate(hands, 1):
            is_placed_by_position = not cell and mapping.kind == Kind.ORDER
            rank = self._rank_of(str(position) if is_placed_by_position else cell)
            if not cell and (mapping.everyone or plain(name) in unplaced):
                rank = 0 if mapping.everyone else inf
            if not isinstance(rank, str):
                ranks.append((self._people.person(name, line.where), rank))
            elif rank != ABSENT:
                self._ask_about_cell(line, name, cell, is_skipped=rank == SKIP)
                return None
        return ranks

    def _rank(self, cell: str) -> float | str:
        """A number, or else ABSENT, SKIP, or an empty text for a cell that makes no sense."""
        kind, meaning = self._mapping.kind, self._mapping.marks.get(cells.mark(cell))
        if meaning:
            return {LOST: inf, PLAYED: 0.0}.get(meaning, meaning)
        if cell and cells.is_absent(cell):
            return ABSENT
        if kind == Kind.PRESENT:
            return 0.0
        if kind == Kind.MARKS or (figure := cells.number(cell)) is None:
            return ""
        return -figure if self._mapping.lowest_lost else figure

    def _ask_about_cell(self, line: Line, name: str, cell: str, *, is_skipped: bool) -> None:
        unknown = say("{name} has {cell}, which is not a result.", name=name, cell=quoted(cell))
        problem = unknown if cell else say("{name} has no result.", name=name)
        if is_skipped:
            self._inquiry.leave_out(line.where, problem)
        else:
            self._inquiry.ask_about_row(line.where, problem)
