"""The host's overview of many tables: a tile for each, flagged if it needs attention."""

from collections.abc import Collection, Sequence
from statistics import median_high
from typing import NamedTuple

from league.models import Table
from league.nights.night_state import TableState

DEALS_BEHIND = 2


class Tile(NamedTuple):
    state: TableState
    # "asks" (a tap waits), "few" (too few players), "behind", "done", or empty.
    flag: str


def tiles(states: Sequence[TableState], asking: Collection[Table]) -> list[Tile]:
    usual = median_high([each.played for each in states if not each.is_too_small] or [0])

    def flag(state: TableState) -> str:
        if state.table in asking:
            return "asks"
        if state.has_finished:
            return "done"
        if state.is_too_small:
            return "few"
        most_have_finished = usual >= (state.round.deals_a_table or usual + 1)
        is_behind = usual - state.played >= DEALS_BEHIND or (usual and not state.played)
        return "behind" if is_behind or most_have_finished else ""

    return [Tile(state, flag(state)) for state in states]
