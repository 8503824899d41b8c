"""Luck or skill, by Luce's choice model.

Each player has a weight, and their chance to lose a deal is their share of the table's weights.
The log weights have a normal prior. Newton's method finds the most probable ones, and the
curvature there gives their uncertainty.
"""

from dataclasses import dataclass
from math import exp, sqrt
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from league.standings.ledger import Integers, Ledger

Reals: TypeAlias = NDArray[np.float64]

PRIOR_SPREAD = 0.35
Z_95 = 1.959964
_LONGEST_STEP = 1.0
_CLOSE_ENOUGH = 1e-7


class Strength(NamedTuple):
    value: float
    error: float

    @property
    def low(self) -> float:
        return self.value - Z_95 * self.error

    @property
    def high(self) -> float:
        return self.value + Z_95 * self.error

    @property
    def could_be_luck(self) -> bool:
        return self.low <= 0 <= self.high


@dataclass(frozen=True, eq=False)
class Ratings:
    """Log weights against the average of the players rated. Lower loses less."""

    index: dict[int, int]
    log_weights: Reals
    covariance: Reals

    def of(self, player_id: int) -> Strength:
        i = self.index[player_id]
        return Strength(float(self.log_weights[i]), sqrt(self.covariance[i, i]))

    def gap(self, first_id: int, second_id: int) -> Strength:
        i, j = self.index[first_id], self.index[second_id]
        variance = self.covariance[i, i] + self.covariance[j, j] - 2 * self.covariance[i, j]
        return Strength(float(self.log_weights[i] - self.log_weights[j]), sqrt(max(variance, 0)))


def chance_among_three_average_players(log_weight: float) -> float:
    return exp(log_weight) / (exp(log_weight) + 3)


def fit(ledger: Ledger) -> Ratings:
    rated, player = np.unique(ledger.player, return_inverse=True)
    count = len(rated)
    if not count:
        return Ratings({}, np.zeros(0), np.zeros((0, 0)))
    losses = np.bincount(player, ledger.lost, count)
    tables = [player[ledger.size == size].reshape(-1, size) for size in ledger.table_sizes]

    log_weights = np.zeros(count)
    while True:
        expected, curvature = _expectations(log_weights, tables)
        curvature += np.eye(count) / PRIOR_SPREAD**2
        step = np.linalg.solve(curvature, losses - expected - log_weights / PRIOR_SPREAD**2)
        longest = np.abs(step).max()
        log_weights += step * (_LONGEST_STEP / max(longest, _LONGEST_STEP))
        if longest < _CLOSE_ENOUGH:
            break

    # Results say nothing of the level that all share, so that part of the prior's doubt is left
    # out: each rating is against the average.
    covariance = np.linalg.inv(curvature).astype(np.float64) - PRIOR_SPREAD**2 / count
    return Ratings({pk: index for index, pk in enumerate(rated.tolist())}, log_weights, covariance)


def _expectations(log_weights: Reals, tables: list[Integers]) -> tuple[Reals, Reals]:
    """The losses that these weights predict, and how those change with each log weight."""
    count = len(log_weights)
    expected, together = np.zeros(count), np.zeros(count * count)
    for seats in tables:
        weights = np.exp(log_weights)[seats]
        chances = weights / weights.sum(axis=1, keepdims=True)
        expected += np.bincount(seats.ravel(), chances.ravel(), count)
        for seat in range(seats.shape[1]):
            pairs = seats[:, [seat]] * count + seats
            together += np.bincount(pairs.ravel(), (chances[:, [seat]] * chances).ravel(), count**2)
    return expected, np.diag(expected) - together.reshape(count, count)
