"""Backpropagation through `engine.kernel.deep_network`, from the layers that play left behind."""

from pathlib import Path
from typing import Any

import numpy as np

from engine.code_cache import CompiledPart
from engine.jit import compiled
from engine.kernel.cardsets import SUITS
from engine.kernel.network import FLOAT
from training.grandmaster.choices import Choices
from training.self_play import add_rows

Slopes = dict[str, Any]

_GRADIENTS = CompiledPart("gradients", (Path(__file__),))


class Backward:
    """Collects the slope of each array of weights, summed over the rows."""

    def __init__(self, weights: Any) -> None:
        self._weights = weights
        self.slopes: Slopes = {}

    def into(self, name: str, inputs: Any, by_output: Any) -> None:
        self.slopes[name] = inputs.T @ by_output

    def through(self, name: str, inputs: Any, by_output: Any) -> Any:
        self.into(name, inputs, by_output)
        weights = self._weights[name]
        return by_output * weights.T if weights.shape[1] == 1 else by_output @ weights.T

    def before_rectifying(self, name: str, outputs: Any, by_output: Any) -> Any:
        self.slopes[f"{name}_bias"] = by_bias = np.zeros(outputs.shape[1], FLOAT)
        _keep_active(outputs, by_output, by_bias)
        return by_output


@compiled(_GRADIENTS)
def _keep_active(outputs: Any, by_output: Any, sums: Any) -> None:
    for row in range(len(outputs)):
        for unit in range(len(sums)):
            slope = by_output[row, unit] * FLOAT(outputs[row, unit] > 0)
            by_output[row, unit] = slope
            sums[unit] += slope


def sum_of_suits(rows: Any) -> Any:
    return np.einsum("rsu->ru", rows.reshape(-1, SUITS, rows.shape[1]))


def add_to_each_suit(rows: Any, shared: Any) -> None:
    rows.reshape(len(shared), SUITS, -1)[:] += shared[:, None]


def backward(net: Any, noted: Choices, by_danger: Any, by_liking: Any) -> Slopes:
    back = Backward(net)
    by_last = back.through("liking", noted.last, by_liking[:, None])
    by_move = back.through("last", noted.move, back.before_rectifying("last", noted.last, by_last))
    back.into("move", noted.move_inputs, back.before_rectifying("move", noted.move, by_move))
    by_in_suit = np.zeros((len(noted.suits), by_move.shape[1]), FLOAT)
    add_rows(by_in_suit, noted.move_suit, by_move)

    back.slopes["danger_bias"] = by_danger.sum(keepdims=True)
    by_trunk = back.through("move_trunk", noted.trunk, sum_of_suits(by_in_suit))
    by_trunk += back.through("danger", noted.trunk, by_danger[:, None])
    back.before_rectifying("trunk", noted.trunk, by_trunk)
    by_joint = back.through("trunk", noted.joint, by_trunk)
    back.into("joint_table", noted.table, back.before_rectifying("joint", noted.joint, by_joint))

    by_suits = back.through("move_suit", noted.suits, by_in_suit)
    add_to_each_suit(by_suits, back.through("joint_suits", noted.all_suits, by_joint))
    back.before_rectifying("suit", noted.suits, by_suits)
    by_first = back.through("suit", noted.first, by_suits)
    back.into("first", noted.suit_inputs, back.before_rectifying("first", noted.first, by_first))
    back.into("first_table", noted.table, sum_of_suits(by_first))
    return back.slopes


def by_liking(noted: Choices, advantage: Any, entropy_bonus: float, take_bonus: float) -> Any:
    """The policy gradient. `take_bonus` stops the chance of a take from ever falling to nothing."""
    starts, owner = noted.first_move, noted.move_choice
    logs = noted.liking - np.maximum.reduceat(noted.liking, starts)[owner]
    logs -= np.log(np.add.reduceat(np.exp(logs), starts))[owner]
    chances = np.exp(logs)
    slope = chances * advantage[owner]
    slope[noted.chosen] -= advantage
    entropy = -np.add.reduceat(chances * logs, starts)
    slope += entropy_bonus * chances * (logs + entropy[owner])
    return slope + take_bonus * noted.is_offer[owner] * (chances - 0.5)
