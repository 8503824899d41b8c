"""Reading a file's dates row by row. A row may take its format, year or date from other rows."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from math import inf

from django.utils import timezone
from django.utils.dateformat import format as format_date
from django.utils.translation import gettext_lazy as _

from league.common.dates import YEARS
from league.common.i18n import say
from league.imports.reading import dates
from league.imports.reading.location import Location
from league.imports.reading.questions import LEAVE_OUT, SKIP, Inquiry, either
from league.imports.reading.sheet import quoted

UNDATED, ABOVE = "undated", "above"
_BLANKS = {ABOVE: _("Use the date from the row above"), UNDATED: _("Import them with no date")}
_YEARS_OFFERED = 30
# A row may be so many days out of order, and still be of the same year.
_STRAYS_BY = 60


class DateReader:
    """Reads one sheet's dates. One date can rule out day-first, or month-first, for all.

    `known_by` tells this sheet from another year's, which may have the same headings. A question
    here may apply to every row, so it is put into words only for the first.
    """

    def __init__(self, texts: Iterable[str], inquiry: Inquiry, known_by: object = None) -> None:
        self._inquiry, self._known_by = inquiry, known_by
        self._texts = list(dict.fromkeys(filter(None, texts)))
        found = (dates.readings(text) or dates.yearless(text) for text in self._texts)
        self._orders = set(dates.ORDERS).intersection(*filter(None, found))
        self._above: date | None = None
        self._latest: date | None = None
        self._year_of_tab: int | None = None
        self._is_headed = False
        self._direction = -1 if self.runs_backwards(self._texts) else 1

    def start_tab(self, name: str, *, is_headed: bool) -> None:
        """`is_headed` is whether the tab has a column headed as a date."""
        self._above, self._is_headed = None, is_headed
        named = re.search(r"(?<!\d)(19|20)\d\d(?!\d)", name)
        if named and (self._latest or not self._inquiry.given("year")):
            self._latest, self._year_of_tab = None, int(named[0])

    def read(self, text: str, where: Location) -> tuple[bool, date | None]:
        """Whether the row can be used, and its date."""
        if not text:
            return True, self._blank(where)
        self._above = None
        if found := dates.readings(text):
            self._above = self._latest = self._choose(found, text, where)
            return self._above is not None, self._above
        if dates.yearless(text) and (self._inquiry.given("year") or not self._was_told_of_bad()):
            return self._with_a_year(text, where)
        return self._may_go_undated(text, where), None

    def start_night(self, text: str, where: Location) -> None:
        """A row with no result ends the night above it, and may give the next night's date."""
        self._above = None
        if dates.readings(text) or dates.yearless(text):
            self.read(text, where)

    def runs_backwards(self, texts: Sequence[str], most_days: float = inf) -> bool:
        """Whether the newest of these dates comes first, going by steps of under `most_days`."""
        order = next((each for each in dates.ORDERS if each in self._orders), dates.ORDERS[0])
        steps = []
        for parse, longest in ((dates.readings, most_days), (dates.yearless, _STRAYS_BY)):
            days = [day for text in dict.fromkeys(texts) if (day := parse(text).get(order))]
            # With no year, a long step back is the turn of a year.
            steps += [n for a, b in pairwise(days) if (n := (b - a).days) > -longest]
        return sum(n < 0 for n in steps) > sum(n > 0 for n in steps)

    def _choose(self, found: dict[str, date], text: str, where: Location) -> date | None:
        found = {order: day for order, day in found.items() if order in self._orders} or found
        if len(set(found.values())) == 1:
            return next(iter(found.values()))
        if "dates" not in self._inquiry.asked:
            style = "j F" if dates.yearless(text) else "j F Y"
            options = {order: format_date(day, style) for order, day in found.items()}
            words = {"cell": quoted(text), "dates": either(options.values())}
            question = say("{cell} could be {dates}. Which is right for this sheet?", **words)
            self._inquiry.ask("dates", f"{where}: {question}", options)
        return found.get(self._inquiry.asked["dates"].answer or "")

    def _with_a_year(self, text: str, where: Location) -> tuple[bool, date | None]:
        year = str(self._latest.year) if self._latest else self._ask_year(text, where)
        if year in (None, UNDATED):
            return year == UNDATED, None
        if (day := self._choose(dates.yearless(text), text, where)) is None:
            return False, None
        years = _turns_of_year(self._latest, day, self._direction) if self._latest else 0
        with suppress(ValueError):  # the 29th of February
            self._above = self._latest = day.replace(year=int(year or 0) + years)
            return True, self._above
        return self._may_go_undated(text, where), None

    def _ask_year(self, text: str, where: Location) -> str | None:
        if self._year_of_tab:
            return str(self._year_of_tab)
        if asked := self._inquiry.asked.get("year"):
            return asked.answer
        now, given = timezone.localdate().year, self._inquiry.given("year")
        years = [*range(now, now - _YEARS_OFFERED, -1), *(n for n in YEARS if str(n) == given)]
        options = {UNDATED: say("Leave the dates out")} | {str(year): str(year) for year in years}
        question = say("The date {cell} has no year. Which year was it?", cell=quoted(text))
        usually, about = None if self._is_headed else UNDATED, ("year", self._known_by)
        return self._inquiry.ask("year", f"{where}: {question}", options, usually, about)

    def _blank(self, where: Location) -> date | None:
        if self._above is None:
            return None
        if "blank-dates" not in self._inquiry.asked:
            question = say("This row has no date. What should happen to rows like this?")
            self._inquiry.ask("blank-dates", f"{where}: {question}", _BLANKS, usually=ABOVE)
        return self._above if self._inquiry.asked["blank-dates"].answer == ABOVE else None

    def _was_told_of_bad(self) -> bool:
        return bool(self._inquiry.given("bad-dates")) and self._latest is None

    def _may_go_undated(self, text: str, where: Location) -> bool:
        if "bad-dates" not in self._inquiry.asked:
            options = {UNDATED: say("Import rows like this with no date"), **LEAVE_OUT}
            usually = None if self._is_headed or any(map(dates.readings, self._texts)) else UNDATED
            self._inquiry.ask("bad-dates", f"{where}: {_not_a_date(text)}", options, usually)
        answer = self._inquiry.asked["bad-dates"].answer
        if answer == SKIP:
            self._inquiry.leave_out(where, _not_a_date(text))
        return answer == UNDATED


def _not_a_date(text: str) -> str:
    return say("{cell} is not a date with a day, a month and a year.", cell=quoted(text))


def _turns_of_year(latest: date, day: date, direction: int) -> int:
    days_on = direction * (day - latest.replace(year=day.year)).days
    is_last_years = days_on > 366 - _STRAYS_BY // 2
    return direction * (1 if days_on < -_STRAYS_BY else -1 if is_last_years else 0)
