from collections import Counter

import pytest

from games.tournaments.statistics.orders import balance, gauntlet, round_robin


def spreads(orders, bots):
    """By how much the counts of seats and of neighbours differ, counted afresh."""
    seats = Counter((bot, seat) for order in orders for seat, bot in enumerate(order))
    pairs = Counter(p for order in orders for p in zip(order, order[1:] + order[:1], strict=True))
    seated = [seats[bot, seat] for bot in range(bots) for seat in range(len(orders[0]))]
    before = [pairs[one, other] for one in range(bots) for other in range(bots) if one != other]
    return max(seated) - min(seated), max(before) - min(before)


@pytest.mark.parametrize(
    ("bots", "table_size"),
    [*((bots, size) for bots in (2, 3, 4, 5) for size in range(3, 17)), (7, 4), (30, 6), (50, 8)],
)
def test_a_round_robin_is_balanced(bots, table_size):
    orders = round_robin(bots, table_size)
    assert spreads(orders, bots) == (0, 0)
    assert len(orders) <= max(132, bots**2)
    for order in orders:
        copies = [order.count(bot) for bot in range(bots)]
        assert max(copies) - min(copies) <= 1


def test_two_bots_at_a_table_of_four_play_all_six_orders():
    orders = ["".join(map(str, order)) for order in round_robin(2, 4)]
    assert orders == ["0011", "0101", "0110", "1001", "1010", "1100"]


@pytest.mark.parametrize(("field", "table_size"), [(1, 4), (2, 3), (3, 4), (2, 16), (29, 6)])
def test_a_challenger_has_one_seat_and_every_neighbour_equally(field, table_size):
    orders = gauntlet(field, table_size)
    assert {order.count(0) for order in orders} == {1}
    assert all(spread.is_even for spread in balance(orders, range(1, field + 1), challenger=0))


def test_imbalance_is_measured():
    assert balance([(0, 1, 2), (0, 1, 3)], range(4)) == ((1, 2), (0, 2), (0, 2))
