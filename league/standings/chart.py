"""Where the lines and labels of a season's chart go, in the units of its SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from math import ceil, floor, log10
from typing import Generic

from league.standings.ranking import Who

LEFT, RIGHT, TOP, BOTTOM = 36, 306, 14, 206
MOST_DAYS = 20
_LABEL_HEIGHT = 21


@dataclass(frozen=True)
class Line(Generic[Who]):
    who: Who
    values: Sequence[float]
    points: str
    end: int
    # Level with the line's end, unless another label is there.
    label: int


@dataclass(frozen=True)
class Chart(Generic[Who]):
    days: Sequence[date]
    lines: list[Line[Who]]
    # Each value on the axis, and its height.
    ticks: list[tuple[int, int]]

    @property
    def rows(self) -> list[tuple[date, list[float]]]:
        return [(day, [line.values[n] for line in self.lines]) for n, day in enumerate(self.days)]


def thin_out(days: Sequence[date]) -> Sequence[date]:
    """Evenly spaced days, the last among them."""
    return days[:: -max(ceil(len(days) / MOST_DAYS), 1)][::-1]


def draw(days: Sequence[date], series: Mapping[Who, Sequence[float]]) -> Chart[Who]:
    """Every line starts from nought, one step before the first day."""
    everything = [value for values in series.values() for value in values]
    least, most = min(0, *everything), max(1, *everything)
    step = _round_step((most - least) / 4)
    low, high = floor(least / step) * step, ceil(most / step) * step

    def height(value: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low))

    lines, label = [], TOP - _LABEL_HEIGHT
    highest_first = sorted(series.items(), key=lambda item: -item[1][-1])
    for place, (who, values) in enumerate(highest_first):
        points = " ".join(
            f"{LEFT + (RIGHT - LEFT) * index // len(days)},{height(value)}"
            for index, value in enumerate([0, *values])
        )
        room_for_the_rest = BOTTOM - _LABEL_HEIGHT * (len(series) - 1 - place)
        label = min(max(height(values[-1]), label + _LABEL_HEIGHT), room_for_the_rest)
        lines.append(Line(who, values, points, height(values[-1]), label))
    return Chart(days, lines, [(value, height(value)) for value in range(low, high + 1, step)])


def _round_step(rough: float) -> int:
    power: int = 10 ** max(floor(log10(rough)), 0)
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
