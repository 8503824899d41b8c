"""Whether someone makes fewer mistakes than they did. It needs no database."""

from collections.abc import Sequence
from enum import StrEnum
from math import sqrt
from typing import NamedTuple

FEWEST_DEALS, MOST_DEALS = 12, 60
# Student's t for 95% with the fewest deals. With more it is a little stricter than that.
_STANDARD_ERRORS = 2.23


class Direction(StrEnum):
    TOO_FEW = "too_few"
    BETTER = "better"
    WORSE = "worse"
    UNCLEAR = "unclear"


class DealFigures(NamedTuple):
    choices: int
    mistakes: int


class Trend(NamedTuple):
    direction: Direction
    # In each of the two halves that are compared or, with too few, how many more are needed.
    deals: int
    # The share of choices that were fine, in each half.
    before: float = 0
    lately: float = 0


def trend(deals: Sequence[DealFigures]) -> Trend:
    """Compare the later half of the latest deals with the earlier half. They come oldest first."""
    if len(deals) < FEWEST_DEALS:
        return Trend(Direction.TOO_FEW, FEWEST_DEALS - len(deals))
    half = min(len(deals), MOST_DEALS) // 2
    before, before_variance = _mistake_rate(deals[-2 * half : -half])
    lately, lately_variance = _mistake_rate(deals[-half:])
    if abs(lately - before) <= _STANDARD_ERRORS * sqrt(before_variance + lately_variance):
        direction = Direction.UNCLEAR
    else:
        direction = Direction.BETTER if lately < before else Direction.WORSE
    return Trend(direction, half, 1 - before, 1 - lately)


def _mistake_rate(deals: Sequence[DealFigures]) -> tuple[float, float]:
    """The rate and its variance. Deals are the samples, since one hard hand has many mistakes."""
    choices = sum(each.choices for each in deals)
    rate = sum(each.mistakes for each in deals) / choices
    squares = sum((each.mistakes - rate * each.choices) ** 2 for each in deals)
    by_deal = squares / choices**2 * len(deals) / (len(deals) - 1)
    # A few deals can be alike by chance, so allow at least for independent choices.
    return rate, max(by_deal, rate * (1 - rate) / choices)
