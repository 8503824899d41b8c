"""The actor-critic gradient: favour moves that beat the prediction, and improve the prediction.

This is the network of `engine.kernel.network` again, batched, with backpropagation.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.kernel.cardsets import SUITS
from engine.kernel.network import FLOAT, NETWORK
from training.self_play import Choices, add_rows

# The weight of the policy loss, relative to the value loss.
_WEIGHT_OF_MOVES = 4.0


class Units(NamedTuple):
    suits: Any
    all_suits: Any
    joint: Any
    trunk: Any
    danger: Any
    move: Any
    last: Any
    liking: Any


def forward(net: Any, choices: Choices) -> Units:
    by_suit = choices.suits.reshape(-1, choices.suits.shape[-1])
    suits = _layer(net["suit_bias"], by_suit @ net["suit"])
    all_suits = np.einsum("rsu->ru", suits.reshape(len(choices.table), SUITS, -1))
    joint = _layer(
        net["joint_bias"], choices.table @ net["joint_table"], all_suits @ net["joint_suits"]
    )
    trunk = _layer(net["trunk_bias"], joint @ net["trunk"])
    move = _layer(
        net["move_bias"],
        choices.moves @ net["move"],
        (trunk @ net["move_trunk"]).take(choices.move_choice, axis=0),
        suits.take(choices.move_suit, axis=0) @ net["move_suit"],
    )
    last = _layer(net["last_bias"], move @ net["last"])
    danger = trunk @ net["danger"][:, 0] + net["danger_bias"]
    liking = last @ net["liking"][:, 0] + net["liking_bias"]
    return Units(suits, all_suits, joint, trunk, danger, move, last, liking)


def gradient(net: Any, choices: Choices, entropy_bonus: float) -> Any:
    """Summed over the choices."""
    units = forward(net, choices)
    by_danger = 1 / (1 + np.exp(-units.danger)) - choices.outcome
    by_liking = _WEIGHT_OF_MOVES * _by_liking(units.liking, choices, entropy_bonus)
    return backward(net, choices, units, by_danger, by_liking)


def _by_liking(liking: Any, choices: Choices, entropy_bonus: float) -> Any:
    starts, owner = choices.first_move, choices.move_choice
    logs = liking - np.maximum.reduceat(liking, starts)[owner]
    logs -= np.log(np.add.reduceat(np.exp(logs), starts))[owner]
    chances = np.exp(logs)
    advantage = choices.foreseen - choices.outcome
    slope = chances * advantage[owner]
    slope[choices.chosen] -= advantage
    entropy = -np.add.reduceat(chances * logs, starts)
    return slope + FLOAT(entropy_bonus) * chances * (logs + entropy[owner])


def backward(net: Any, choices: Choices, units: Units, by_danger: Any, by_liking: Any) -> Any:
    slopes = np.zeros(1, NETWORK)

    def through(name: str, inputs: Any, by_output: Any) -> Any:
        slopes[name] = inputs.T @ by_output
        return by_output @ net[name].T

    def before_rectifying(name: str, outputs: Any, by_output: Any) -> Any:
        by_output *= outputs > 0
        slopes[f"{name}_bias"] = np.ones(len(outputs), FLOAT) @ by_output
        return by_output

    slopes["danger_bias"] = by_danger.sum()
    by_last = before_rectifying(
        "last", units.last, through("liking", units.last, by_liking[:, None])
    )
    by_move = before_rectifying("move", units.move, through("last", units.move, by_last))
    slopes["move"] = choices.moves.T @ by_move
    by_any_move = np.zeros((len(units.trunk), by_move.shape[1]), FLOAT)
    add_rows(by_any_move, choices.move_choice, by_move)

    by_trunk = through("move_trunk", units.trunk, by_any_move)
    by_trunk += through("danger", units.trunk, by_danger[:, None])
    by_trunk = before_rectifying("trunk", units.trunk, by_trunk)
    by_joint = before_rectifying("joint", units.joint, through("trunk", units.joint, by_trunk))
    slopes["joint_table"] = choices.table.T @ by_joint

    by_suits = through("joint_suits", units.all_suits, by_joint).repeat(SUITS, axis=0)
    of_each_move = units.suits.take(choices.move_suit, axis=0)
    add_rows(by_suits, choices.move_suit, through("move_suit", of_each_move, by_move))
    by_suits = before_rectifying("suit", units.suits, by_suits)
    slopes["suit"] = choices.suits.reshape(len(by_suits), -1).T @ by_suits
    return slopes


def _layer(bias: Any, sums: Any, *more: Any) -> Any:
    for each in (*more, bias):
        sums += each
    return np.maximum(sums, 0, out=sums)
