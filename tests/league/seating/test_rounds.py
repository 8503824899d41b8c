import subprocess
import sys
from pathlib import Path

from league.seating import Apart, Beside, Chair, Repeats, Seating, repeats, unmet_wishes

SEATING = Seating(tables=((1, 2, 3, 4), (5, 6, 7)), sitting_out=(8, 9))


def test_turning_a_table_round_repeats_every_neighbour():
    assert repeats([Seating(((1, 2, 3),)), Seating(((2, 3, 1),))]) == Repeats(3, 3)


def test_reversing_a_table_repeats_no_neighbour():
    assert repeats([Seating(((1, 2, 3),)), Seating(((3, 2, 1),))]) == Repeats(3, 0)


def test_a_pair_counts_once_however_often_it_repeats():
    assert repeats([Seating(((1, 2, 3),))] * 3) == Repeats(3, 3)


def test_wishes_of_different_kinds_are_unequal():
    assert len({Apart(1, 2), Beside(1, 2)}) == 2


def test_wishes_that_hold_are_not_reported():
    wishes = [Apart(1, 5), Apart(8, 9), Beside(2, 1), Beside(1, 4), Beside(8, 9), Chair(6, 1, 1)]
    assert unmet_wishes(SEATING, wishes) == []


def test_wishes_that_fail_are_reported_in_order():
    wishes = [Apart(1, 3), Beside(1, 3), Beside(4, 5), Beside(7, 8), Chair(6, 0, 1), Chair(8, 0, 0)]
    assert unmet_wishes(SEATING, wishes) == wishes


def test_a_chair_that_does_not_exist_is_an_unmet_wish():
    wishes = [Chair(7, 1, 3), Chair(5, 2, 0), Chair(7, -1, -1)]
    assert unmet_wishes(SEATING, wishes) == wishes


def test_wishes_that_name_an_absent_player_or_one_player_twice_are_ignored():
    assert unmet_wishes(SEATING, [Beside(1, 99), Chair(99, 0, 0), Apart(1, 1)]) == []


def test_pages_can_import_the_types_without_numba_or_numpy():
    code = "import sys, league.seating; assert not {'numba', 'numpy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], check=True)
