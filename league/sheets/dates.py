"""Dates as people and spreadsheets write them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from dateutil import parser

from league.sheets.inquiry import LEAVE_OUT, SKIP, Inquiry
from league.sheets.sheet import NOTES, Row, quoted

YEARS = range(1900, 2201)

_DAY_FIRST, _MONTH_FIRST = "day-first", "month-first"
_YEAR_LAST = re.compile(r"(?<![\d/.:-])(\d{1,2})([/. -]) ?(\d{1,2})\2 ?(\d{4}|\d{2})(?![\d:])")
_SERIAL = re.compile(r"\d{5}(?:[.,]\d+)?")
_FILLINGS = (datetime(2000, 1, 1, tzinfo=UTC), datetime(2004, 3, 3, tzinfo=UTC))
_SERIAL_NOUGHT = date(1899, 12, 30)


@lru_cache(maxsize=4096)
def readings(text: str) -> dict[str, date]:
    """The date that this is if days come first, and if months do. Either may be missing."""
    text = unicodedata.normalize("NFKC", text)[:60]
    if _SERIAL.fullmatch(text):
        return dict.fromkeys([_DAY_FIRST, _MONTH_FIRST], _SERIAL_NOUGHT + timedelta(int(text[:5])))
    found = {}
    if match := _YEAR_LAST.search(text):
        first, second, year = map(int, match.group(1, 3, 4))
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        for order, day, month in ((_DAY_FIRST, first, second), (_MONTH_FIRST, second, first)):
            with suppress(ValueError):
                found[order] = date(year, month, day)
    elif whole := _spelt_out(text):
        found = dict.fromkeys([_DAY_FIRST, _MONTH_FIRST], whole)
    return {order: day for order, day in found.items() if day.year in YEARS}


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
    """A column of dates. Any one that can only be read one way shows how to read the others."""

    def __init__(self, texts: Iterable[str], inquiry: Inquiry) -> None:
        self._inquiry = inquiry
        self._readings = {text: readings(text) for text in set(texts) if text}
        self._orders = {next(iter(each)) for each in self._readings.values() if len(each) == 1}
        self._above: date | None = None

    def read(self, text: str, where: str) -> tuple[bool, date | None]:
        """Whether the row can be used, and its date."""
        if not text:
            return True, self._blank(where)
        found = self._readings[text]
        if not found:
            self._above = None
            return self._may_go_undated(text, where), None
        order = self._order(text, where) if len(set(found.values())) > 1 else next(iter(found))
        self._above = found.get(order or "")
        return order is not None, self._above

    def _order(self, text: str, where: str) -> str | None:
        if len(self._orders) == 1:
            return next(iter(self._orders))
        options = {order: f"{day.day} {day:%B %Y}" for order, day in self._readings[text].items()}
        question = f"{where}: {quoted(text)} could be {' or '.join(options.values())}. Which, for such dates?"
        return self._inquiry.ask("dates", question, options)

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
