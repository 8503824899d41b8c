import numpy as np
import pytest

from games.tournaments.statistics.paired import Pairs
from games.tournaments.statistics.sequential import SequentialTest

TEST, BLOCK, RUNS = SequentialTest(4), 256, 400


def blocks(chance, *, differing, gain):
    shares = [0.1, (differing - gain) / 2, (differing + gain) / 2]
    counts = np.zeros(4, int)
    for deals in range(BLOCK, 20_000, BLOCK):
        counts += chance.multinomial(BLOCK, [*shares, 1 - sum(shares)])
        yield Pairs(deals, *counts[:3].tolist())


@pytest.mark.parametrize("differing", [0.015, 0.05, 0.3])
@pytest.mark.parametrize(("gain", "wrong"), [(0.01, "worse"), (-0.01, "better")])
def test_at_the_margin_a_verdict_is_wrong_no_more_than_its_error_rate(differing, gain, wrong):
    chance, verdicts = np.random.default_rng(1), []
    for _ in range(RUNS):
        looks = (each.verdict(TEST) for each in blocks(chance, differing=differing, gain=gain))
        verdicts.append(next((each for each in looks if each != "undecided"), "undecided"))
    assert verdicts.count(wrong) / RUNS < 0.06
    assert verdicts.count("undecided") / RUNS < 0.05


def test_the_interval_holds_the_gain_and_pairing_narrows_it():
    chance = np.random.default_rng(1)
    firsts = [next(blocks(chance, differing=0.1, gain=0.03)) for _ in range(2000)]
    assert sum(each.gain.holds(0.03) for each in firsts) / 2000 == pytest.approx(0.95, abs=0.02)
    alike, apart = Pairs(1000, 200, 10, 20).gain, Pairs(1000, 50, 160, 170).gain
    assert alike.high - alike.low < (apart.high - apart.low) / 2
