"""What a tally says about each bot, and how sure it is."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from math import ceil, floor, sqrt
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from engine.tally import CARDS_PLAYED, STALLS, THULLAS, Tally

_Z = NormalDist().inv_cdf(0.975)


class Interval(NamedTuple):
    low: float
    high: float

    def holds(self, value: float) -> bool:
        return self.low <= value <= self.high


def axis_for(intervals: Iterable[Interval], par: float) -> Interval:
    """The whole percentages between which par and all of these can be drawn."""
    ends = [par, *(end for interval in intervals for end in interval)]
    return Interval(
        floor(min(ends) * 100 - 1e-9) / 100 if min(ends) else 0, ceil(max(ends) * 100) / 100
    )


class LossCount(NamedTuple):
    deals: int
    losses: int

    @property
    def rate(self) -> float:
        return self.losses / (self.deals or 1)


def wilson(rate: float, deals: float, *, picked_from: int = 1) -> Interval:
    """The 95% interval of a rate, which stays sensible with few deals or no losses.

    The highest of several rates owes more to chance, so its interval is wider.
    """
    if not deals:
        return Interval(0, 1)
    z = NormalDist().inv_cdf(1 - 0.025 / picked_from)
    pull = z**2 / deals
    half = z * sqrt(rate * (1 - rate) / deals + pull / deals / 4)
    low, high = ((rate + pull / 2 + sign * half) / (1 + pull) for sign in (-1, 1))
    return Interval(min(max(low, 0), rate), max(min(high, 1), rate))


def interval_of_mean(values: Any) -> Interval:
    mean, half = float(values.mean()), _Z * float(values.std(ddof=1)) / sqrt(len(values))
    return Interval(mean - half, mean + half)


def difference(
    low_rate: float, lower: Interval, high_rate: float, higher: Interval, *, correlation: float = 0
) -> Interval:
    """The interval of how far one rate is over another, by Newcombe's method."""

    def joined(one: float, other: float) -> float:
        return sqrt(max(one**2 + other**2 - 2 * correlation * one * other, 0))

    return Interval(
        high_rate - low_rate - joined(high_rate - higher.low, lower.high - low_rate),
        high_rate - low_rate + joined(higher.high - high_rate, low_rate - lower.low),
    )


class Analysis:
    """Bots are numbered as in `orders`. A bot with copies at a table counts a deal for each.

    A forfeit is a deal and a loss for its bot, and nothing for anyone else. The matches of a
    withdrawn bot count for nobody.
    """

    def __init__(
        self,
        orders: Sequence[Sequence[int]],
        tally: Tally,
        *,
        bots: int,
        step: int = 1,
        withdrawn: Collection[int] = (),
    ) -> None:
        seats = len(orders[0])
        counted = ~np.isin(orders, list(withdrawn)).any(axis=1)
        # From here on, columns are in the order of play, with the dealer last.
        places = np.ix_(counted, (np.arange(seats) + 1) * step % seats)
        self._bots = bots
        self._orders = np.array(orders)[places]
        self._losses, self._forfeits = tally.losses[places], tally.forfeits[places]
        self._played = np.broadcast_to(self._losses.sum(axis=1, keepdims=True), self._orders.shape)
        self.deals_played = int(self._losses.sum())
        self.deals_counted = self.deals_played + int(self._forfeits.sum())
        totals = tally.totals[counted].sum(axis=0).tolist()
        self.cards_a_deal = totals[CARDS_PLAYED] / (self.deals_played or 1)
        self.thullas_a_deal = totals[THULLAS] / (self.deals_played or 1)
        self.stalls: int = totals[STALLS]

    @cached_property
    def forfeits(self) -> list[int]:
        return self._by_bot(self._forfeits)

    @cached_property
    def overall(self) -> list[LossCount]:
        deals, losses = self._played + self._forfeits, self._losses + self._forfeits
        return list(map(LossCount, self._by_bot(deals), self._by_bot(losses)))

    def by_place(self) -> list[list[LossCount]]:
        """For each bot, by its place in the order of play after the dealer."""
        places = np.broadcast_to(np.arange(self._orders.shape[1]), self._orders.shape)
        return self._split_by(places, self._orders.shape[1])

    def by_next_player(self) -> list[list[LossCount]]:
        """For each bot, by the bot that plays directly after it."""
        return self._split_by(np.roll(self._orders, -1, axis=1), self._bots)

    def interval(self, bot: int) -> Interval:
        count, variance = self.overall[bot], self._covariance[bot, bot]
        # Only one of a bot's copies can lose a deal, so they vary less than separate deals would.
        spread = count.rate * (1 - count.rate)
        return wilson(count.rate, spread / variance if variance > 1e-24 else count.deals)

    def gap(self, better: int, worse: int) -> Interval:
        """Bots at one table are not independent: when one loses, the other does not."""
        covariance = self._covariance
        scale = sqrt(abs(covariance[better, better] * covariance[worse, worse]))
        correlation = covariance[better, worse] / scale if scale > 1e-24 else 0
        lower, higher = ((self.overall[bot].rate, self.interval(bot)) for bot in (better, worse))
        return difference(*lower, *higher, correlation=correlation)

    @cached_property
    def _covariance(self) -> Any:
        """Of the loss rates, from how far each deal moved each one: lost − rate × copies."""
        deals = np.array([count.deals or 1 for count in self.overall])
        rates = np.array([count.rate for count in self.overall])
        due = self._by_match_and_bot(np.ones_like(self._orders)) * rates
        lost = self._by_match_and_bot(self._losses)
        crossed = lost.T @ due
        moves = (
            np.diag(lost.sum(axis=0)) - crossed - crossed.T + due.T @ (due * self._played[:, :1])
        )
        return (moves + np.diag(self.forfeits * (1 - rates) ** 2)) / np.outer(deals, deals)

    def _by_match_and_bot(self, by_seat: Any) -> Any:
        sums = np.zeros((len(self._orders), self._bots))
        np.add.at(sums, (np.arange(len(sums))[:, None], self._orders), by_seat)
        return sums

    def _by_bot(self, by_seat: Any) -> list[int]:
        return [int(total) for total in self._by_match_and_bot(by_seat).sum(axis=0)]

    def _split_by(self, kinds: Any, number: int) -> list[list[LossCount]]:
        deals, losses = np.zeros((2, self._bots, number), np.int64)
        np.add.at(deals, (self._orders, kinds), self._played)
        np.add.at(losses, (self._orders, kinds), self._losses)
        return [
            list(map(LossCount, *rows))
            for rows in zip(deals.tolist(), losses.tolist(), strict=True)
        ]
