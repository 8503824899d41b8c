"""Seating orders for a round robin.

Over the whole list, every bot has each seat equally often, and plays directly before each other
bot equally often. Who plays before whom matters more than anything else in a seating, so turning
one order round the table would not do.
"""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import islice, permutations
from math import ceil

Order = tuple[int, ...]

MOST_ORDERS_TO_LIST = 120


def round_robin(bots: int, table_size: int) -> list[Order]:
    """Orders of the bots numbered from 0. With fewer bots than seats, copies fill them evenly."""
    every_order = list(islice(_all_orders(bots, table_size), MOST_ORDERS_TO_LIST + 1))
    if len(every_order) <= MOST_ORDERS_TO_LIST:
        return every_order
    # Too many to list. Any order balances once it is played with the bots swapped in every way.
    swaps = list(permutations(range(bots)))
    seats = [seat % bots for seat in range(table_size)]
    chance = random.Random(table_size)
    samples = [
        chance.sample(seats, table_size) for _ in range(ceil(MOST_ORDERS_TO_LIST / len(swaps)))
    ]
    return [tuple(swap[bot] for bot in sample) for sample in samples for swap in swaps]


def _all_orders(bots: int, table_size: int, start: Order = ()) -> Iterator[Order]:
    if len(start) == table_size:
        yield start
        return
    copies, spare_seats = divmod(table_size, bots)
    for bot in range(bots):
        order = (*start, bot)
        extras = [count - copies for count in Counter(order).values() if count > copies]
        if max(extras, default=0) <= 1 and len(extras) <= spare_seats:
            yield from _all_orders(bots, table_size, order)
