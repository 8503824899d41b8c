import pytest

from league.seating import MAX_PLAYERS, SeatingError, suggest_tables, table_sizes


@pytest.mark.parametrize(
    ("request_", "sizes"),
    [
        ((11, 2), [6, 5]),
        ((13, 3), [5, 4, 4]),
        ((16, 1), [16]),
        ((18, 1), [16]),
        ((20, 2), [8, 8]),
        ((11, 2, 4), [4, 4]),
    ],
)
def test_tables_are_as_even_as_the_chairs_allow(request_, sizes):
    assert table_sizes(*request_) == sizes


@pytest.mark.parametrize(
    ("request_", "cure"),
    [
        ((2, 1), "Add 1 more"),
        ((8, 3), "no more than 2"),
        ((8, 0), "at least one"),
        ((MAX_PLAYERS + 1, 60), "smaller nights"),
        ((8, 2, 2), "3 to 8 chairs"),
        ((20, 2, 10), "3 to 8 chairs"),
        ((20, 1, 17), "3 to 16 chairs"),
    ],
)
def test_an_impossible_request_says_what_to_change(request_, cure):
    with pytest.raises(SeatingError, match=cure):
        table_sizes(*request_)


def test_up_to_seven_are_offered_one_table():
    assert {suggest_tables(players) for players in range(8)} == {1}


def test_more_are_offered_tables_of_four_to_six():
    for players in range(8, MAX_PLAYERS + 1):
        assert set(table_sizes(players, suggest_tables(players))) <= {4, 5, 6}
