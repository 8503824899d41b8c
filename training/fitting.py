"""The training loop: play deals, take a gradient step on their choices, and repeat."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from engine.kernel.network import NETWORK
from training.gradients import gradient
from training.optimizer import Optimizer
from training.self_play import SelfPlay

# Fixed, so that the result is the same on any number of cores.
_THREADS = 2
_ROUNDS_A_STEP = 4
_CHOICES_A_ROUND = 900  # few enough to stay in the processor's cache


class Phase(NamedTuple):
    steps: int
    step_size: float
    # At the start and at the end of the phase.
    entropy_bonus: tuple[float, float]
    is_among_people: bool


# First it learns the game, much of the time from itself, and then how people differ.
PHASES = (
    Phase(16_000, 5e-3, (0.025, 0.004), is_among_people=False),
    Phase(8_000, 2e-3, (0.003, 0.001), is_among_people=True),
)


def untrained(seed: int) -> Any:
    """A network, in an array of one."""
    network, rng = np.zeros(1, NETWORK), np.random.default_rng(seed)
    for name in NETWORK.names or ():
        if (weights := network[name][0]).ndim == 2:
            is_answer = weights.shape[1] == 1
            scale = (0.1 if is_answer else 0.8) / np.sqrt(len(weights))
            weights[:] = rng.normal(0, scale, weights.shape)
    return network


def fit(network: Any, seed: int, phase: Phase) -> Iterator[int]:
    """Improve the network in place. Yields the number of choices that each step learnt from."""
    steps, step_size, (first, last), is_among_people = phase
    players = [
        SelfPlay(seed * _THREADS + n, _CHOICES_A_ROUND, is_among_people=is_among_people)
        for n in range(_THREADS)
    ]
    optimizers = {name: Optimizer(network[name][0]) for name in NETWORK.names or ()}

    def play_rounds(player: SelfPlay, entropy_bonus: float) -> list[tuple[Any, int]]:
        rounds = (player.play(network) for _ in range(_ROUNDS_A_STEP))
        return [(gradient(network[0], each, entropy_bonus), len(each.seat)) for each in rounds]

    with ThreadPoolExecutor(_THREADS) as threads:
        for step in range(steps):
            done = step / steps
            entropy_bonus = first * (last / first) ** done
            results = threads.map(play_rounds, players, repeat(entropy_bonus))
            slopes, counts = zip(*(each for result in results for each in result), strict=True)
            size = step_size * min((step + 1) / 50, 1 - done)
            for name, optimizer in optimizers.items():
                optimizer.step(sum(each[name][0] for each in slopes) / sum(counts), size)
            yield sum(counts)
