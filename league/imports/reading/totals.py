"""Rows that add deals up, known by their label or by their figures."""

import calendar
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from league.imports.reading import cells, headings
from league.imports.reading.sheet import NOTES, Row, any_of, plain

_TOTALS = any_of("total totals subtotal subtotals sum average avg mean count losses")
_TALLIES = any_of("played lost won wins rank position points score rate % standings")
_PADDING = any_of("grand sub running overall final for the of so far per all time games deals")
_PADDING |= any_of("night day week month season year win loss place")
_PADDING |= {month.casefold() for month in (*calendar.month_name, *calendar.month_abbr)}
_ANY_LABEL = re.compile("|".join(map(re.escape, _TOTALS | _TALLIES)))
_ROUNDING = 0.051  # to one decimal place


class _SoFar(NamedTuple):
    deals: int
    sums: Mapping[int, float]


def _is_labelled(row: Row, header: Row, date_column: int | None) -> bool:
    """A note such as "total wipeout" is no label."""
    if not _ANY_LABEL.search(" ".join(row.cells).casefold()):  # nearly every row, and quickly
        return False
    for column, cell in row.filled():
        said, is_nothing_else = _label_words(cell)
        if not said or plain(header.at(column)) in NOTES:
            continue
        if said & _TOTALS and (is_nothing_else or column == date_column):
            return True
        if is_nothing_else and column == 0 and not headings.may_be_a_name(header.at(0)):
            return True
    return False


@lru_cache(maxsize=16384)
def _label_words(cell: str) -> tuple[set[str], bool]:
    said = {word for word in headings.words(cell) if not word.isdecimal()} - _PADDING
    return said & (_TOTALS | _TALLIES), said <= _TOTALS | _TALLIES


def by_label(header: Row, rows: Sequence[Row], date_column: int | None) -> set[int]:
    return {row.number for row in rows if _is_labelled(row, header, date_column)}


def by_label_or_figures(header: Row, rows: Sequence[Row], date_column: int | None) -> set[int]:
    """The numbers of the total rows. Unlabelled averages must be in the last two, and have a
    fraction.
    """
    columns = {n for n, heading in header.filled() if headings.may_be_a_name(heading)}
    columns -= {date_column}
    for foot in rows[-2:]:
        figures = _figures(foot, columns)
        if any(figure % 1 for figure in figures.values()):
            others = [row for row in rows if row is not foot]
            sums = _sums(header, others, columns, date_column)
            deals = [_figures(row, columns) for row in others if row.number not in sums]
            if _are_averages(figures, deals):
                return sums | {foot.number}
    return _sums(header, rows, columns, date_column)


def _are_averages(figures: Mapping[int, float], deals: Sequence[Mapping[int, float]]) -> bool:
    def is_the_mean(column: int) -> bool:
        scores = [deal[column] for deal in deals if column in deal]
        return bool(scores) and abs(fmean(scores) - figures[column]) <= _ROUNDING

    return len(figures) > 1 and figures not in deals and all(map(is_the_mean, figures))


def _sums(header: Row, rows: Sequence[Row], columns: set[int], date_column: int | None) -> set[int]:
    """Rows that sum others. An unlabelled one must end a night, or start or end the sheet."""
    found, night = set(), ""
    deals, sums = 0, Counter[int]()
    start = after_totals = before_night = _SoFar(0, {})
    for row, ends_a_night in _with_endings(rows, date_column):
        figures = _figures(row, columns)
        if _is_labelled(row, header, date_column) or (
            ends_a_night
            and _is_in_numbers(row, figures)
            and any(
                _adds_up(figures, since, _SoFar(deals, sums))
                for since in (start, after_totals, before_night)
            )
        ):
            found.add(row.number)
            after_totals = _SoFar(deals, dict(sums))
            continue
        if row.at(date_column) not in ("", night):
            night, before_night = row.at(date_column), _SoFar(deals, dict(sums))
        sums.update(figures)
        deals += bool(figures)
    for first in rows[:1]:
        figures = _figures(first, columns)
        if _is_in_numbers(first, figures) and _adds_up(
            figures, _SoFar(1, figures), _SoFar(deals, sums)
        ):
            found.add(first.number)
    return found


def _with_endings(rows: Sequence[Row], date_column: int | None) -> Iterator[tuple[Row, bool]]:
    night = ""
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        night = row.at(date_column) or night
        goes_on = below and below.number == row.number + 1 and below.at(date_column) in ("", night)
        yield row, not goes_on or any(_label_words(cell)[0] & _TOTALS for _, cell in row.filled())


def _figures(row: Row, columns: set[int]) -> dict[int, float]:
    weights = ((column, _weight(cell)) for column, cell in row.filled() if column in columns)
    return {column: weight for column, weight in weights if weight is not None}


def _is_in_numbers(row: Row, columns: Iterable[int]) -> bool:
    return all(cells.number(row.at(column)) is not None for column in columns)


@lru_cache(maxsize=16384)
def _weight(cell: str) -> float | None:
    return 1 if cells.usual_meaning(cell) == cells.LOST else cells.number(cell)


def _adds_up(figures: Mapping[int, float], since: _SoFar, until: _SoFar) -> bool:
    if until.deals - since.deals < 2 or len(figures) < 2 or sum(map(abs, figures.values())) < 2:
        return False

    def gained(column: int) -> float:
        return round(until.sums.get(column, 0) - since.sums.get(column, 0), 6)

    return all(gained(column) == figure for column, figure in figures.items()) and (
        2 * len(figures) > sum(gained(column) != 0 for column in until.sums)
    )
