"""Luck or skill: how often each player would lose at a table of four, and how sure that is.

By Luce's choice model, each has a weight, and their chance to lose a deal is their share of the
table's weights. Each in turn is judged against the others as they stand, on a grid of log odds.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine.rules import MAX_PLAYERS
from league.standings.deal_arrays import DealArrays, Integers

Reals: TypeAlias = NDArray[np.float64]

OTHERS = 3
AVERAGE = 1 / (1 + OTHERS)
# With fewer, nobody is said to differ from the average, whoever they played.
FEWEST_DEALS = 10

_STEP, _REACH = 0.025, 360
# Log odds of losing, with an average player's as nought.
_GRID = np.arange(-_REACH, _REACH + 1) * _STEP
_CHANCES = np.exp(_GRID) / (np.exp(_GRID) + OTHERS)
# The log of the chance to get away, for each strength of table (rows) and of player (columns).
_GETS_AWAY = -np.logaddexp(0, _GRID[None, :] - _GRID[:, None] - np.log(OTHERS))
# Student's t with three degrees of freedom leaves room for the one who is far from the rest.
_SPREADS = np.geomspace(0.08, 2.5, 24)
_LEAGUE_PRIORS = (1 + (_GRID[None, :] / _SPREADS[:, None]) ** 2 / 3) ** -2
_LEAGUE_PRIORS /= _LEAGUE_PRIORS.sum(axis=1, keepdims=True)
# It supposes nothing about the league.
_JEFFREYS_PRIOR = np.sqrt(_CHANCES * (1 - _CHANCES))
_PASSES = 12


class Rating(NamedTuple):
    """The chance to lose among three who are as good as the others are on average."""

    low: float
    chance: float
    high: float

    @property
    def could_be_luck(self) -> bool:
        return self.low <= AVERAGE <= self.high

    @property
    def is_better(self) -> bool:
        return self.chance < AVERAGE

    def overlaps(self, other: "Rating") -> bool:
        return self.low <= other.high and other.low <= self.high


def fit(arrays: DealArrays) -> dict[int, Rating]:
    rated, player = np.unique(arrays.player, return_inverse=True)
    if not len(rated):
        return {}
    deal = np.cumsum(np.diff(arrays.deal, prepend=-1) != 0)
    deals, losses = np.bincount(player), np.bincount(player, arrays.lost)
    weights = np.ones(len(rated))
    for _ in range(_PASSES):
        others = (weights @ deals - weights * deals) / (deals.sum() - deals)
        own = weights[player]
        tables = (np.bincount(deal, own)[deal] - own) / (OTHERS * others[player])
        likelihoods = _likelihoods(player, np.log(tables), losses)
        in_this_league = likelihoods * _league_prior(likelihoods)
        best_guesses = _quantiles(in_this_league, 0.5)
        # Half way, since all move at once.
        weights = np.sqrt(weights * np.exp(best_guesses) * others)
        weights /= weights.mean()

    # What the league suggests is wrong for its oddest players, so their own results count too.
    beliefs = in_this_league, likelihoods * _JEFFREYS_PRIOR
    lows = np.min([_quantiles(each, 0.025) for each in beliefs], axis=0)
    highs = np.max([_quantiles(each, 0.975) for each in beliefs], axis=0)
    margin = 1.96 * np.sqrt(_variance_from_opponents(player, deal, weights))
    lows = best_guesses - np.hypot(best_guesses - lows, margin)
    highs = best_guesses + np.hypot(highs - best_guesses, margin)
    is_new = deals < FEWEST_DEALS
    lows[is_new], highs[is_new] = np.minimum(lows[is_new], 0), np.maximum(highs[is_new], 0)
    chances = (np.interp(each, _GRID, _CHANCES).tolist() for each in (lows, best_guesses, highs))
    return dict(zip(rated.tolist(), map(Rating, *chances), strict=True))


def _variance_from_opponents(player: Integers, deal: Integers, weights: Reals) -> Reals:
    """What each player's log odds gain in variance because the others' weights are guesses too.

    It is next to nothing where everyone mixes, and large for groups that have hardly met.
    This is the Laplace approximation, with a standard normal prior on the log weights.
    """
    count, own = len(weights), weights[player]
    chance = own / np.bincount(deal, own)[deal]
    together = np.zeros((count, count))
    for gap in range(1, MAX_PLAYERS):
        first = np.flatnonzero(deal[gap:] == deal[:-gap])
        second = first + gap
        np.add.at(together, (player[first], player[second]), chance[first] * chance[second])
    together += together.T
    precision = np.diag(together.sum(axis=1) + 1) - together

    # A row for each player: their log weight, less that of the others' average.
    shares = np.where(np.eye(count), 0, weights * np.bincount(player))
    contrasts = np.eye(count) - shares / shares.sum(axis=1, keepdims=True)
    variances = (contrasts * np.linalg.solve(precision, contrasts.T).T).sum(axis=1)
    return np.asarray(np.maximum(variances - 1 / np.diag(precision), 0))


def _likelihoods(player: Integers, tables: Reals, losses: NDArray[Any]) -> Reals:
    """A row for each player: how well each point of the grid explains their results."""
    strength = np.clip(np.rint(tables / _STEP), -_REACH, _REACH).astype(np.int64) + _REACH
    # A league's tables cover only a small part of the grid.
    weakest, span = strength.min(), np.ptp(strength) + 1
    met = np.bincount(player * span + strength - weakest, minlength=len(losses) * span)
    logs = met.reshape(-1, span) @ _GETS_AWAY[weakest : weakest + span] + losses[:, None] * _GRID
    return np.asarray(np.exp(logs - logs.max(axis=1, keepdims=True)))


def _league_prior(likelihoods: Reals) -> Reals:
    """Each spread counts by how well it explains everybody."""
    evidence = np.log(likelihoods @ _LEAGUE_PRIORS.T).sum(axis=0)
    return np.asarray(np.exp(evidence - evidence.max()) @ _LEAGUE_PRIORS)


def _quantiles(beliefs: Reals, share: float) -> Reals:
    below = np.cumsum(beliefs, axis=1)
    return np.array([np.interp(share * row[-1], row, _GRID + _STEP / 2) for row in below])
