"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from league.sheets.reading.inquiry import LEAVE_OUT, SKIP, Inquiry
from league.sheets.reading.sheet import NOTES, Row, quoted

YEARS = range(1900, 2201)

_ORDERS = _DAY_FIRST, _MONTH_FIRST, _YEAR_FIRST = "day-first", "month-first", "year-first"
_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d{1,2})([/. -]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_FILLINGS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
_SERIAL_NOUGHT = date(1899, 12, 30)


@lru_cache(maxsize=16384)
def readings(text: str) -> dict[str, date]:
    """The date that this is, in each order of its parts that makes one."""
    text = unicodedata.normalize("NFKC", text)[:60]
    if _SERIAL.fullmatch(text):
        return dict.fromkeys(_ORDERS, _SERIAL_NOUGHT + timedelta(int(text[:5])))
    found = {}
    if match := _YEAR_LAST.search(text):
        first, second, last = map(int, match.group(1, 3, 4))
        parts = {_DAY_FIRST: (last, second, first), _MONTH_FIRST: (last, first, second)}
        if re.fullmatch(r"\d\d-\d\d-\d\d", match[0]):
            parts[_YEAR_FIRST] = first, second, last
        for order, (year, month, day) in parts.items():
            with suppress(ValueError):
                found[order] = date(_full_year(year), month, day)
    elif whole := _spelt_out(text):
        found = dict.fromkeys(_ORDERS, whole)
    return {order: day for order, day in found.items() if day.year in YEARS}


def _full_year(year: int) -> int:
    if year > 99:
        return year
    return year + (2000 if year + 2000 <= datetime.now(UTC).year + 1 else 1900)


def _spelt_out(text: str) -> date | None:
    with suppress(ValueError):
        return datetime.fromisoformat(text).date()
    # The parser fills in what is missing. With two different fillings, a gap shows.
    with suppress(ValueError, OverflowError):
        one, other = (parser.parse(text, default=each, ignoretz=True).date() for each in _FILLINGS)
        return one if one == other else None
    return None


def find_column(header: Row, rows: Sequence[Row]) -> int | None:
    """One that is headed as a date or, failing that, one that is mostly dates."""
    headings = header.words()
    for column, heading in enumerate(headings):
        if "date" in heading.split():
            return column
    for column, heading in enumerate(headings):
        cells = [cell for row in rows[:100] if (cell := row.at(column))]
        if heading not in NOTES and 2 * sum(bool(readings(cell)) for cell in cells) > len(cells):
            return column
    return None


class Dates:
    """A column of dates. An order that cannot be right for one of them is wrong for all."""

    def __init__(self, texts: Iterable[str], inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._orders = set(_ORDERS).intersection(*filter(None, map(readings, set(texts))))
        self._above: date | None = None

    def read(self, text: str, where: str) -> tuple[bool, date | None]:
        """Whether the row can be used, and its date."""
        if not text:
            return True, self._blank(where)
        if not readings(text):
            self._above = None
            return self._may_go_undated(text, where), None
        self._above = self._choose(text, where)
        return self._above is not None, self._above

    def note_heading(self, row: Row, where: str) -> None:
        """A row with no result ends the night above it, and may give the date of the next."""
        text = next((cell for cell in row.cells if readings(cell)), None)
        self._above = self._choose(text, where) if text else None

    def _choose(self, text: str, where: str) -> date | None:
        found = readings(text)
        found = {order: day for order, day in found.items() if order in self._orders} or found
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        options = {order: f"{day.day} {day:%B %Y}" for order, day in found.items()}
        problem = f"{where}: {quoted(text)} could be {' or '.join(options.values())}."
        return found.get(
            self._inquiry.ask("dates", f"{problem} Which, for such dates?", options) or ""
        )

    def _blank(self, where: str) -> date | None:
        if self._above is None:
            return None
        options = {"undated": "They have no date", "above": "They have the date above them"}
        question = f"{where} has no date, though rows above it do. What of rows like this?"
        answer = self._inquiry.ask("blank-dates", question, options, usually="undated")
        return self._above if answer == "above" else None

    def _may_go_undated(self, text: str, where: str) -> bool:
        problem = f"{quoted(text)} is not a whole date, with a day, a month and a year."
        options = {"undated": "Count rows like this, with no date", **LEAVE_OUT}
        answer = self._inquiry.ask("bad-dates", f"{where}: {problem}", options)
        if answer == SKIP:
            self._inquiry.leave_out(where, problem)
        return answer == "undated"
