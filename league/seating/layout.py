"""A request, numbered for the search: players and seats from 0, with those sitting out last."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from league.seating.kernel.search_state import SEAT
from league.seating.request import SeatingRequest
from league.seating.rounds import Seating
from league.seating.sizes import table_sizes
from league.seating.wishes import Chair, Wish, unmet_wishes, wishes_among

Numbers: TypeAlias = NDArray[np.int64]


class Layout:
    def __init__(self, request: SeatingRequest) -> None:
        self.ids = sorted(request.players)
        self.number_of = {id_: number for number, id_ in enumerate(self.ids)}
        self.players = len(self.ids)
        self.wishes = wishes_among(self.ids, request.wishes)
        sizes = table_sizes(self.players, request.tables, request.chairs)
        self.sizes = _enlarge_tables_for_chairs(sizes, self.wishes)
        self.seated = sum(sizes)
        self.tables = [range(*ends) for ends in pairwise(accumulate(self.sizes, initial=0))]
        self.bench = range(self.seated, self.players)
        self.seats = self._describe_seats()

    def numbers(self, ids: Iterable[int]) -> list[int]:
        """The numbers of those who are here."""
        return [self.number_of[id_] for id_ in ids if id_ in self.number_of]

    def seating(self, row: Numbers) -> Seating:
        ids = [self.ids[number] for number in row]
        return Seating(
            tables=tuple(tuple(ids[seat] for seat in table) for table in self.tables),
            sitting_out=tuple(sorted(ids[self.seated :])),
        )

    def count_unmet(self, row: Numbers) -> int:
        return len(unmet_wishes(self.seating(row), self.wishes))

    def _describe_seats(self) -> NDArray[np.void]:
        seats = np.zeros(self.players, SEAT)
        for group in [*self.tables, self.bench]:
            places = seats[group.start : group.stop]
            places["start"], places["stop"] = group.start, group.stop
            places["previous"], places["next"] = np.roll(group, 1), np.roll(group, -1)
            places["on_bench"] = group is self.bench
            places["at_larger_table"] = group is not self.bench and len(group) > min(self.sizes)
        return seats


def _enlarge_tables_for_chairs(sizes: Sequence[int], wishes: Sequence[Wish]) -> list[int]:
    """Give the larger sizes first to tables where someone has asked for the extra seat."""
    extra_seat = min(sizes)
    asked = Counter(
        wish.table for wish in wishes if isinstance(wish, Chair) and wish.seat == extra_seat
    )
    neediest_first = sorted(range(len(sizes)), key=lambda table: -asked[table])
    return [size for _, size in sorted(zip(neediest_first, sizes, strict=True))]
