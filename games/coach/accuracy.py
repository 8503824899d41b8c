"""How many of a player's choices in online deals were sound, day by day."""

from datetime import date
from math import floor
from typing import NamedTuple

from django.db.models import Count, F, Sum

from games.coach import improvement
from games.coach.improvement import DealFigures, Trend
from games.coach.plot import Plot, Point
from games.models import Appraisal
from games.models.solo import Owner

MOST_DAYS = 30


class Day(NamedTuple):
    date: date
    deals: int
    choices: int
    slips: int
    blunders: int

    @property
    def accuracy(self) -> float:
        return 1 - (self.slips + self.blunders) / self.choices


def days_of(owner: Owner) -> list[Day]:
    """The latest days on which they played, oldest first."""
    by_day = Appraisal.of(owner).values_list("date")
    totals = by_day.annotate(Count("pk"), Sum("choices"), Sum("slips"), Sum("blunders"))
    return [Day(*row) for row in totals.order_by("-date")[:MOST_DAYS]][::-1]


def trend_of(owner: Owner) -> Trend:
    latest = Appraisal.of(owner).filter(choices__gt=0).order_by("-date", "-pk")
    rows = latest.values_list("choices", F("slips") + F("blunders"))[: improvement.MOST_DEALS]
    return improvement.trend([DealFigures(*row) for row in rows][::-1])


def total(days: list[Day]) -> Day:
    """The sum of the days, with the date of the first."""
    return Day(
        days[0].date, *(sum(figures) for figures in zip(*(day[1:] for day in days), strict=True))
    )


def plot_of(days: list[Day]) -> Plot:
    steps, lowest = len(days) - 1, min(day.accuracy for day in days)
    points = [Point(n / steps, day.accuracy, css_class="dot") for n, day in enumerate(days)]
    return Plot(points, floor=min(floor(lowest * 5) / 5, 0.6))
