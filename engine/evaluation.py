"""The chance of losing after each legal move, by what the seat whose turn it is can see."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.deal import Deal
from engine.encoding import MOVE_CODES, key_from
from engine.kernel import deep_network, entry
from engine.kernel.bots.lookahead import LOSS
from engine.kernel.network import MOST_MOVES
from engine.moves import Move
from engine.rules import packs_for

# At full effort: how often a network is asked, and the steps that an ending may take to solve.
_NETWORK_CALLS, _SOLVER_STEPS = 2_000, 200_000
_MOST_TRIALS = 400
# Few people play an ending perfectly, so its solution has only this share in the chances.
_SHARE_OF_PERFECT_PLAY = 0.1
# The trials are a little too sure, so their chances move this much of the way to an equal share.
# `python -m benchmarks.coach --only calibration --seed 2026` says how much more or less would fit.
_PULL_TO_PAR = 0.04


@dataclass(frozen=True, eq=False)
class Evaluation:
    # Each move's chance of losing in each trial.
    _trials: dict[Move, Any]
    # Each move's exact chance if both play perfectly. It is empty unless an ending was solved.
    with_perfect_play: dict[Move, float]

    @cached_property
    def best(self) -> Move:
        """A forced win comes first. A tie goes to the last move: the highest of equal cards."""
        return min(
            reversed(self._means),
            key=lambda move: (self.with_perfect_play.get(move, 0), self._means[move]),
        )

    @cached_property
    def loses(self) -> dict[Move, float]:
        """The chances for a careful player who makes mistakes, among others of that kind."""
        if not self.with_perfect_play:
            return self._means
        # Whatever the trials say, a move that is proved best is no worse than another.
        means = self._means | {self.best: min(self._means.values())}
        return {
            move: means[move] + _SHARE_OF_PERFECT_PLAY * (exact - means[move])
            for move, exact in self.with_perfect_play.items()
        }

    def least_cost(self, move: Move, standard_errors: float) -> float:
        """How much worse it is than the best, less an allowance for sampling error.

        In a solved ending it is exact, so a forced win costs nothing and giving one up costs all.
        """
        if self.with_perfect_play:
            return self.with_perfect_play[move] - self.with_perfect_play[self.best]
        gaps = self._trials[move] - self._trials[self.best]
        noise = float(gaps.std(ddof=1) / np.sqrt(len(gaps)))
        return self.loses[move] - self.loses[self.best] - standard_errors * noise

    @cached_property
    def _means(self) -> dict[Move, float]:
        return {move: float(each.mean()) for move, each in self._trials.items()}


def evaluate(deal: Deal, *, seed: int = 0, effort: float = 1) -> Evaluation:
    """The next move must be a card or an answer to an offer. The deal is not changed."""
    buffer, costs = deal._buffer, np.empty((_MOST_TRIALS, MOST_MOVES), np.int64)
    # Each call of a network costs more at a large table.
    calls = int(_NETWORK_CALLS * effort / packs_for(deal.players) ** 2)
    steps = int(_SOLVER_STEPS * effort)
    trials_made, listed, is_solved = entry.evaluate_moves(
        buffer, deep_network.learned(), key_from(seed), calls, steps, costs
    )
    scratch, codes = buffer[0]["scratch"], {move: MOVE_CODES[move] for move in deal.legal_moves}

    # Of cards that no rival card separates, only the highest was tried.
    tried = {int(code): n for n, code in enumerate(scratch["candidates"]["move"][:listed])}
    columns = {
        move: tried[min(each for each in tried if each >= code)] for move, code in codes.items()
    }
    trials = {
        move: _pulled_to_par(costs[:trials_made, column] / LOSS, deal.players)
        for move, column in columns.items()
    }
    if not is_solved:
        return Evaluation(trials, {})
    exact = scratch["solver"]["chances"]
    return Evaluation(trials, {move: round(float(exact[code]), 9) for move, code in codes.items()})


def _pulled_to_par(chances: Any, players: int) -> Any:
    """A move that won every trial outright, or lost every one, is left as it is."""
    if chances.mean() in (0, 1):
        return chances
    return chances + _PULL_TO_PAR * (1 / players - chances)
