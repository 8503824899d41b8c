import random
from itertools import combinations, permutations

import pytest

from league.seating import Apart, Beside, Chair, Seating, SeatingRequest, unmet_wishes
from league.seating.planner import plan
from tests.league.seating.counting import gap, times_met, times_out

pytestmark = pytest.mark.slow


def couples(count):
    return [Beside(2 * couple, 2 * couple + 1) for couple in range(count)]


def test_wishes_of_every_kind_hold_in_every_round():
    wishes = [Apart(0, 1), Beside(2, 3), Beside(3, 4), Chair(3, 1, 0), Beside(5, 99)]
    for seating in plan(SeatingRequest(players=range(11), tables=2, rounds=5, wishes=wishes)):
        first, second = seating.tables
        assert (0 in first) != (1 in first)
        assert second[0] == 3
        assert {second[-1], second[1]} == {2, 4}


def test_couples_move_together_and_meet_every_other_couple():
    seatings = plan(SeatingRequest(players=range(16), tables=4, rounds=7, wishes=couples(8)))
    assert not any(unmet_wishes(seating, couples(8)) for seating in seatings)
    assert len(times_met(seatings)) == 16 * 15 // 2


def test_couples_take_their_turn_to_sit_out_together():
    seatings = plan(
        SeatingRequest(players=range(10), tables=2, chairs=4, rounds=5, wishes=couples(5))
    )
    assert not any(unmet_wishes(seating, couples(5)) for seating in seatings)
    assert gap(times_out(seatings), range(10)) == 0


def test_couples_are_not_left_on_a_long_bench():
    seatings = plan(SeatingRequest(players=range(100), tables=1, rounds=12, wishes=couples(20)))
    assert not any(unmet_wishes(seating, couples(20)) for seating in seatings)
    assert gap(times_out(seatings), range(100)) <= 1


def test_whoever_keeps_a_chair_never_sits_out():
    brief = SeatingRequest(players=range(5), tables=1, chairs=4, rounds=8, wishes=[Chair(0, 0, 2)])
    assert times_out(plan(brief)) == {1: 2, 2: 2, 3: 2, 4: 2}


def test_the_larger_size_goes_to_the_table_that_needs_it():
    [seating] = plan(SeatingRequest(players=range(13), tables=3, rounds=1, wishes=[Chair(7, 2, 4)]))
    assert seating.tables[2][4] == 7


def test_a_chair_that_does_not_exist_spoils_no_other_wish():
    wishes = [Chair(0, 5, 0), Chair(1, 0, 7), Beside(0, 1)]
    for seating in plan(SeatingRequest(players=range(8), tables=2, rounds=2, wishes=wishes)):
        assert unmet_wishes(seating, wishes) == wishes[:2]


def test_a_large_night_grants_many_wishes():
    apart = [Apart(*pair) for pair in combinations(range(60, 80), 2)]
    wishes = [*couples(30), *apart, Chair(0, 3, 1)]
    [seating] = plan(SeatingRequest(players=range(200), tables=22, rounds=1, wishes=wishes))
    assert unmet_wishes(seating, wishes) == []


@pytest.mark.parametrize("seed", range(10))
def test_as_many_wishes_hold_as_in_any_seating(seed):
    chance = random.Random(seed)
    wishes = [kind(*chance.sample(range(7), 2)) for kind in [Apart, Beside] * 3]
    wishes += [Chair(chance.randrange(7), table, chance.randrange(3)) for table in range(2)]
    fewest = min(
        len(unmet_wishes(Seating((order[:3], order[3:6]), order[6:]), wishes))
        for order in permutations(range(7))
    )
    for seating in plan(
        SeatingRequest(players=range(7), tables=2, chairs=3, rounds=3, wishes=wishes)
    ):
        assert len(unmet_wishes(seating, wishes)) == fewest
