import random
from collections import Counter

import pytest

from league.seating import MAX_ROUNDS, Seating, SeatingError, SeatingRequest
from league.seating.compiled_part import PLANNER
from league.seating.planner import plan
from tests.league.seating.counting import gap, repeated, times_before, times_met, times_out

pytestmark = pytest.mark.slow


def mixer(players, tables, rounds, **options):
    return plan(SeatingRequest(players=range(players), tables=tables, rounds=rounds, **options))


def test_the_planner_can_be_compiled_ahead():
    PLANNER.compile_now()
    assert PLANNER.is_compiled


@pytest.mark.parametrize(
    ("players", "tables", "rounds"), [(3, 1, 1), (20, 1, 3), (19, 2, 3), (13, 4, 2), (400, 80, 2)]
)
def test_everyone_has_one_place_in_every_round(players, tables, rounds):
    ids = random.Random(0).sample(range(-1000, 10**12), players)
    seatings = plan(SeatingRequest(players=ids, tables=tables, rounds=rounds))
    assert len(seatings) == rounds
    for seating in seatings:
        assert len(seating.tables) == tables
        assert sorted(sum(seating.tables, seating.sitting_out)) == sorted(ids)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "case", [(16, 4, 5), (20, 5, 5), (25, 5, 6), (32, 8, 7), (40, 8, 6), (60, 12, 6)], ids=str
)
def test_no_pair_meets_twice(case, seed):
    assert repeated(times_met(mixer(*case, seed=seed))) == 0


def test_at_most_two_pairs_of_twenty_four_meet_twice_and_none_in_the_same_order():
    seatings = mixer(24, 6, 6)
    assert repeated(times_met(seatings)) <= 2
    assert repeated(times_before(seatings)) == 0


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "case", [(5, 1, 4), (7, 1, 6), (8, 1, 7), (9, 2, 4), (11, 2, 4), (13, 3, 5)], ids=str
)
def test_nobody_plays_before_the_same_person_twice(case, seed):
    assert repeated(times_before(mixer(*case, seed=seed))) == 0


def test_repeats_that_cannot_be_avoided_are_shared_evenly():
    assert set(times_before(mixer(5, 1, 8)).values()) == {2}


@pytest.mark.parametrize("case", [(9, 2, 4), (11, 2, 4), (14, 3, 6)], ids=str)
def test_turns_at_the_larger_tables_go_round(case):
    tables = [table for seating in mixer(*case) for table in seating.tables]
    largest = max(map(len, tables))
    turns = Counter(player for table in tables if len(table) == largest for player in table)
    assert gap(turns, range(case[0])) <= 1


def test_those_who_have_had_the_larger_table_get_the_smaller():
    played = [Seating(((0, 1, 2, 3), (4, 5, 6)))] * 4
    [seating] = mixer(7, 2, 1, played=played)
    assert set(seating.tables[1]) < {0, 1, 2, 3}


def test_sit_outs_are_fair_however_early_the_night_ends():
    seatings = mixer(11, 2, 8, chairs=4)
    for rounds in range(1, 9):
        assert gap(times_out(seatings[:rounds]), range(11)) <= 1


def test_two_halves_that_take_turns_still_mix():
    assert len(times_met(mixer(8, 1, 6, chairs=4))) > 2 * 6


def test_those_who_have_sat_out_tonight_wait_for_the_others():
    played = [Seating(((2, 3, 4, 5),), sitting_out=(0, 1))]
    assert set(times_out(mixer(6, 1, 2, chairs=4, played=played))) == {2, 3, 4, 5}


def test_a_latecomer_was_not_sitting_out():
    played = [Seating((tuple({0, 1, 2, 3} - {out}),), sitting_out=(out,)) for out in range(4)]
    [seating] = mixer(5, 1, 1, chairs=4, played=played)
    assert seating.sitting_out == (4,)


def test_planning_again_carries_on_from_the_rounds_played():
    played = mixer(16, 4, 5)[:2]
    assert repeated(times_met(played + mixer(16, 4, 3, played=played, seed=1))) == 0


def test_rounds_played_may_name_leavers_and_have_tables_of_any_size():
    played = [Seating(((0, 1, 2, 3, 4, 90), (5, 91), (6,), ()), sitting_out=(92,)), Seating(())]
    seatings = mixer(9, 2, 3, played=played)
    assert repeated(times_before(played + seatings)) == 0


def test_earlier_nights_break_ties_between_tables():
    earlier = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8, 99)] * 500
    seatings = mixer(9, 3, 2, earlier=earlier)
    assert not times_met(seatings).keys() & times_met([Seating(tuple(earlier))]).keys()


def test_earlier_nights_break_ties_between_orders():
    earlier = Seating(((0, 1, 2, 3, 4), (0, 2, 4, 1, 3)))
    seatings = mixer(5, 1, 2, earlier=earlier.tables)
    assert repeated(times_before([earlier, *seatings])) == 0


def test_earlier_nights_never_cause_a_repeat_tonight():
    assert repeated(times_met(mixer(16, 4, 5, earlier=[(0, 1, 2, 3)] * 3000))) == 0


def test_the_seed_alone_varies_the_plan():
    assert mixer(11, 2, 3, seed=7) == mixer(11, 2, 3, seed=7) != mixer(11, 2, 3, seed=8)


def test_a_night_with_no_rounds_left_has_an_empty_plan():
    assert mixer(6, 1, 0) == []


@pytest.mark.parametrize(
    ("change", "cure"),
    [
        ({"players": [1, 2]}, "Add 1 more"),
        ({"players": [1, 2, 3, 3]}, "each player once"),
        ({"rounds": MAX_ROUNDS + 1}, f"up to {MAX_ROUNDS}"),
        ({"rounds": -1}, f"up to {MAX_ROUNDS}"),
        ({"ranking": [1, 2]}, "Rank every player"),
    ],
)
def test_a_brief_that_cannot_be_planned_says_what_to_change(change, cure):
    with pytest.raises(SeatingError, match=cure):
        plan(SeatingRequest(**{"players": [1, 2, 3], "tables": 1, "rounds": 1} | change))
