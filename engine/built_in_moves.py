"""Letting any built-in bot move.

The bots with a network are called from here and not from the kernel's loop, since numba would
compile them again into each function that leads to them.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from engine import bots
from engine.bots import COUNTER, GRANDMASTER, MASTER
from engine.errors import IllegalError
from engine.kernel import deep_network, entry
from engine.kernel.state import OVER, TO_DRAW

# Set in an upload's process. Otherwise one line that asks `master` would top the ladder.
has_only_simple_bots = False


def code_of(name: str) -> int:
    code = bots.code_of(name)
    if code > COUNTER and has_only_simple_bots:
        raise IllegalError(f"An uploaded bot cannot use {name}. Use random, steady or counter.")
    return code


def lineup_of(bots: Sequence[object]) -> Any:
    """The kernel's code for each seat. The array is shared, so do not change it."""
    return _lineup_of(*[bot if isinstance(bot, str) else None for bot in bots])


@lru_cache(maxsize=256)
def _lineup_of(*names: str | None) -> Any:
    codes = [entry.NOT_BUILT_IN if name is None else code_of(name) for name in names]
    return np.array(codes, np.int64)


def choose_move(buffer: Any, bot: int) -> int:
    """The bot's move or, when a draw is due, the card that is drawn."""
    if bot >= MASTER and buffer[0]["table"]["phase"] != TO_DRAW:
        return _choose_by_network(buffer, bot)
    return entry.choose_move(buffer, bot)


def advance(buffer: Any, lineup: Any) -> None:
    """Play on until the deal is over, or a seat with no built-in bot has a choice to make."""
    entry.advance(buffer, lineup)
    table = buffer[0]["table"]
    while (bot := lineup[table["turn"]]) >= MASTER and table["phase"] != OVER:
        entry.make_move(buffer, _choose_by_network(buffer, bot), False)
        entry.advance(buffer, lineup)


def _choose_by_network(buffer: Any, bot: int) -> int:
    if bot == GRANDMASTER:
        return entry.choose_as_grandmaster(buffer, deep_network.learned())
    return entry.choose_as_master(buffer, bot)
