"""Checks on single deals."""

import re
from statistics import median_high

from league.common.i18n import say
from league.imports.reading import cells, headings, patterns
from league.imports.reading.layouts import Line
from league.imports.reading.mapping import Kind, Mapping, Role
from league.imports.reading.outcomes import DatedLines
from league.imports.reading.people import People, ask_who_lost
from league.imports.reading.questions import COUNT_IT, Inquiry
from league.imports.reading.results import Result
from league.imports.reading.sheet import Table, plain, quoted, sample

# Totals and ratings are at the top or the foot. Fewer other rows do not show what is usual.
_FIRST_ROWS, _LAST_ROWS, _ROWS_TO_COMPARE = 2, 4, 4
# As in 1.200 beside 950, where the point may mark thousands.
_THOUSANDS, _HUNDREDS = re.compile(r"-?[1-9]\d?\.\d{3}"), re.compile(r"-?\d{3}")


class RowCheck:
    def __init__(
        self, table: Table, dated: DatedLines, mapping: Mapping, people: People, inquiry: Inquiry
    ) -> None:
        self._kind, self._people, self._inquiry = mapping.kind, people, inquiry
        self._odd = _odd_rows([line for line, _ in dated], table, mapping)
        sizes = (n for n, heading in table.header.filled() if "players" in headings.words(heading))
        self._size_column = None if Role.LOSER in mapping.roles.values() else next(sizes, None)

    def passed(self, line: Line, result: Result) -> Result | None:
        """The result, if it raises no doubt, or as its doubt has been settled."""
        problem = self._problem(line, len(result.players)) or self._odd.get(line.row.number)
        if problem and not self._inquiry.ask_about_row(line.where, problem, COUNT_IT):
            return None
        named = [self._people.person(name, line.where) for name in line.losers]
        if not named or result.loser in named or self._kind == Kind.PRESENT:
            return result
        names = {"named": named[0].name, "name": result.loser.name}
        problem = say("The sheet says that {named} lost, but {name} has the worst result.", **names)
        possible = [each for each in [*named, result.loser] if each in result.players]
        if (loser := ask_who_lost(line.where, problem, possible, self._inquiry)) is None:
            return None
        return result if loser == result.loser else result._replace(loser=loser, away=())

    def _problem(self, line: Line, size: int) -> str:
        if line.team:
            return say("{cell} looks like a team, not one player.", cell=quoted(line.team))
        written = [cell for _name, cell in line.hands]
        for cell in filter(_THOUSANDS.fullmatch, written):
            if any(map(_HUNDREDS.fullmatch, written)):
                return say("If {cell} is over a thousand, remove its dot.", cell=quoted(cell))
        played = cells.number(line.row.at(self._size_column)) or 0
        places = patterns.numbers_in(written) if self._kind == Kind.PLACES else []
        for place in filter(None, places):
            if not 1 <= place <= max(played, size + patterns.MOST_GAPS):
                figures = {"place": f"{place:g}", "count": size}
                return say("Place {place} is not possible with {count} players.", **figures)
        if played > max([size, *places]) and self._kind != Kind.MARKS:
            return say("{count} people played, so the loser may be missing.", count=f"{played:g}")
        return ""


def _odd_rows(lines: list[Line], table: Table, mapping: Mapping) -> dict[int, str]:
    """Rows at either end that have a label when the rest have none, or far larger figures."""
    lines.sort(key=lambda line: line.row.number)
    rest = lines[_FIRST_ROWS:-_LAST_ROWS]
    rest = list(sample(rest if len(rest) >= _ROWS_TO_COMPARE else lines[1:-1]))
    if len(rest) < 2 or table.rows[0].tab != table.rows[-1].tab:
        return {}

    def label(line: Line) -> str:
        cell = line.row.at(0)
        return cell if cells.is_text(cell) and not any(map(str.isdecimal, cell)) else ""

    largest = max((abs(n) for line in rest for n in line.figures.values()), default=0)
    compares = largest and len(rest) >= _ROWS_TO_COMPARE and mapping.kind == Kind.POINTS
    has_notes = 0 in mapping.roles or plain(table.header.at(0)) in headings.NOTES
    found = {}
    for line in lines[:_FIRST_ROWS] + lines[-_LAST_ROWS:]:
        if label(line) and not (has_notes or any(map(label, rest))):
            found[line.row.number] = say("{cell} may not be a deal.", cell=quoted(label(line)))
        elif compares and median_high(map(abs, line.figures.values() or [0])) > 2 * largest:
            found[line.row.number] = say("These numbers are much larger than in the other rows.")
    return found
