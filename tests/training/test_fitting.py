import numpy as np
import pytest

from engine.kernel.bots.master import LEARNED
from engine.kernel.network import NETWORK
from training import fitting, gradients
from training.self_play import SelfPlay

pytestmark = pytest.mark.slow


def fitted(seed, steps):
    network = fitting.untrained(seed)
    for phase in fitting.PHASES:
        list(fitting.fit(network, seed, phase._replace(steps=steps)))
    return network


def test_a_seed_gives_the_same_weights_every_time():
    first, again, other = (fitted(seed, 2).tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_training_and_the_kernel_have_the_same_network():
    network = np.asarray(LEARNED).view(NETWORK)
    choices = SelfPlay(1, 200).play(network)
    danger = gradients.forward(network[0], choices).danger
    assert 1 / (1 + np.exp(-danger)) == pytest.approx(choices.foreseen, abs=1e-4)


@pytest.mark.parametrize("name", sorted({*NETWORK.names} - {"liking_bias"}))
def test_the_gradient_is_the_slope(name):
    network, rng = fitting.untrained(1), np.random.default_rng(1)
    choices = SelfPlay(1, 40).play(network)
    net = {each: network[each][0].astype(float) for each in NETWORK.names}
    units = gradients.forward(net, choices)
    by_danger, by_liking = (rng.normal(size=len(x)) for x in (units.danger, units.liking))
    slopes = gradients.backward(net, choices, units, by_danger, by_liking)
    way, step = rng.normal(size=net[name].shape), 1e-7
    moved = gradients.forward(net | {name: net[name] + step * way}, choices)
    rise = (moved.danger - units.danger) @ by_danger + (moved.liking - units.liking) @ by_liking
    assert (slopes[name][0] * way).sum() == pytest.approx(rise / step, rel=1e-2)
