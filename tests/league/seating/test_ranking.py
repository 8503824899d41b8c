import pytest

from league.seating import Apart, Beside, Chair, SeatingRequest, unmet_wishes
from league.seating.planner import plan
from tests.league.seating.counting import blocks, gap, repeated, times_before, times_out

pytestmark = pytest.mark.slow


def swiss(players, tables, rounds=1, **options):
    ids = range(players)
    return plan(SeatingRequest(players=ids, ranking=ids, tables=tables, rounds=rounds, **options))


def test_the_best_sit_at_the_first_table():
    ranking = [9, 4, 7, 1, 99, 0, 8, 2, 6, 3, 5]
    [seating] = plan(SeatingRequest(players=range(10), tables=3, rounds=1, ranking=ranking))
    assert blocks(seating) == [{9, 4, 7, 1}, {0, 8, 2}, {6, 3, 5}]


def test_the_order_at_each_table_still_changes():
    played = swiss(10, 2)
    assert repeated(times_before(played + swiss(10, 2, rounds=2, played=played))) == 0


def test_earlier_nights_move_nobody_to_another_table():
    [seating] = swiss(8, 2, earlier=[(0, 1, 2, 3)] * 50)
    assert blocks(seating) == [{0, 1, 2, 3}, {4, 5, 6, 7}]


def test_keeping_two_apart_swaps_those_nearest_the_next_table():
    [seating] = swiss(12, 3, wishes=[Apart(0, 2)])
    assert blocks(seating) == [{0, 1, 3, 4}, {2, 5, 6, 7}, {8, 9, 10, 11}]


def test_a_distant_chair_displaces_only_one_other():
    [seating] = swiss(12, 3, wishes=[Chair(0, 2, 1)])
    assert blocks(seating) == [{8, 1, 2, 3}, {4, 5, 6, 7}, {0, 9, 10, 11}]


def test_a_wish_that_fits_the_ranking_moves_nobody():
    [seating] = swiss(12, 2, wishes=[Beside(0, 3)])
    assert blocks(seating) == [set(range(6)), set(range(6, 12))]
    assert unmet_wishes(seating, [Beside(0, 3)]) == []


def test_sit_outs_go_round_and_the_rest_close_up():
    seatings = swiss(10, 2, rounds=5, chairs=4)
    assert gap(times_out(seatings), range(10)) == 0
    assert all(max(seating.tables[0]) < min(seating.tables[1]) for seating in seatings)
