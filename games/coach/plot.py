"""The coordinates of a line chart of proportions, in the units of its SVG."""

from collections.abc import Sequence
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 36, 328, 14, 134


class Point(NamedTuple):
    # Each from 0 to 1.
    along: float
    share: float
    # A marked point has a circle, with this in it.
    label: str = ""
    css_class: str = ""

    @property
    def x(self) -> int:
        return round(LEFT + (RIGHT - LEFT) * self.along)


class Plot(NamedTuple):
    points: Sequence[Point]
    # The share at the foot of the picture.
    floor: float = 0

    def height(self, share: float) -> int:
        return round(BOTTOM - (BOTTOM - TOP) * (share - self.floor) / (1 - self.floor))

    @property
    def line(self) -> str:
        return " ".join(f"{point.x},{self.height(point.share)}" for point in self.points)

    @property
    def marks(self) -> list[tuple[Point, int]]:
        return [(point, self.height(point.share)) for point in self.points if point.css_class]

    @property
    def ticks(self) -> list[tuple[float, int]]:
        return [(share, self.height(share)) for share in (self.floor, (self.floor + 1) / 2, 1)]
