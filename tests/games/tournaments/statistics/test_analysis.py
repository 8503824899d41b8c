"""The stated error rates, by simulation."""

import numpy as np
import pytest

from engine.tally import Tally
from games.tournaments.statistics.analysis import Analysis
from games.tournaments.statistics.orders import round_robin
from games.tournaments.statistics.sequential import SequentialTest, Verdict


@pytest.mark.slow
@pytest.mark.parametrize(("table_size", "error_rate"), [(3, 5), (4, 5), (10, 5), (4, 1)])
@pytest.mark.parametrize(("side", "wrong"), [(-1, Verdict.WORSE), (1, Verdict.BETTER)])
def test_a_verdict_at_the_margin_is_wrong_no_more_often_than_stated(
    table_size, error_rate, side, wrong
):
    test, chance, runs = SequentialTest(table_size, 1, error_rate), np.random.default_rng(1), 4000
    block, errors = test.block(table_size), 0
    for _ in range(runs):
        deals = losses = 0
        while (verdict := test.verdict(deals=deals, losses=losses)) == Verdict.UNDECIDED:
            deals += block
            losses += chance.binomial(block, 1 / table_size + side / 100)
        errors += verdict == wrong
    assert error_rate / 4 < 100 * errors / runs <= error_rate


@pytest.mark.slow
@pytest.mark.parametrize(("bots", "table_size"), [(2, 4), (3, 3), (3, 8), (5, 4)])
def test_equal_bots_are_inside_the_intervals_19_times_in_20(bots, table_size):
    orders, chance, runs = round_robin(bots, table_size), np.random.default_rng(2), 1000
    rate_holds = gap_holds = 0
    for _ in range(runs):
        tally = Tally.empty(len(orders), table_size)
        tally.losses += chance.multinomial(200, [1 / table_size] * table_size, len(orders))
        analysis = Analysis(orders, tally, bots=bots)
        rate_holds += analysis.interval(0).holds(1 / table_size)
        gap_holds += analysis.gap(0, 1).holds(0)
    assert (rate_holds / runs, gap_holds / runs) == pytest.approx((0.95, 0.95), abs=0.02)


def test_a_forfeit_counts_against_its_bot_and_for_nobody():
    tally = Tally.empty(1, 3)
    tally.losses[0], tally.forfeits[0] = [1, 2, 3], [0, 4, 0]
    assert Analysis([(0, 1, 2)], tally, bots=3).overall == [(6, 1), (10, 6), (6, 3)]
