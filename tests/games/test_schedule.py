from collections import Counter

import pytest

from games.schedule import round_robin


@pytest.mark.parametrize("bots", [2, 3, 4, 5])
@pytest.mark.parametrize("table_size", range(3, 17))
def test_a_round_robin_is_balanced(bots, table_size):
    orders = round_robin(bots, table_size)

    seats = Counter((bot, seat) for order in orders for seat, bot in enumerate(order))
    assert len(seats) == bots * table_size
    assert len(set(seats.values())) == 1

    pairs = (pair for order in orders for pair in zip(order, order[1:] + order[:1], strict=True))
    before = Counter((first, second) for first, second in pairs if first != second)
    assert len(before) == bots * (bots - 1)
    assert len(set(before.values())) == 1

    for order in orders:
        copies = [order.count(bot) for bot in range(bots)]
        assert max(copies) - min(copies) <= 1
    assert len(orders) <= 120


def test_two_bots_at_a_table_of_four_play_all_six_orders():
    assert ["".join(map(str, order)) for order in round_robin(2, 4)] == [
        "0011",
        "0101",
        "0110",
        "1001",
        "1010",
        "1100",
    ]
