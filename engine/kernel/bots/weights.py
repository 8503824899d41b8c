"""What `counter` cares about, and how much. A positive weight speaks for the move."""

from typing import Any, TypeAlias

import numpy as np

from engine.jit import inlined
from engine.kernel.state import Table

# Each has a value for two players in, for three, and for more.
_WEIGHTS = {
    "lead_last_of_suit": (22, 21, 17),
    "lead_length": (-17, -65, -45),
    "lead_rivals": (-25, 90, 72),
    "lead_surplus": (28, 62, 55),
    "lead_trump": (9, 58, -31),
    "low_picks_up": (-160, -15, -192),
    "low_keeps_lead": (117, 120, 97),
    "low_is_cut": (-57, 60, 132),
    "low_height": (46, -62, -27),
    "low_leaves_height": (-12, -62, -27),
    "high": (-94, 19, 87),
    "high_is_cut": (-111, -214, -212),
    "high_height": (-12, -11, -45),
    "high_leaves_height": (18, 15, -32),
    "rise": (26, 99, -79),
    "rise_when_forced": (79, 63, -18),
    "rise_picks_up": (-103, -118, -200),
    "rise_keeps_lead": (-41, -124, 0),
    "rise_with_no_exit": (-42, -30, 19),
    "rise_exits": (94, -21, 27),
    "rise_height": (-20, 13, 30),
    "rise_saves_height": (-155, -155, -166),
    "rise_rivals": (51, 125, 89),
    "rise_length": (2, -23, -75),
    "rise_hand_size": (17, 38, 20),
    "throw_height": (73, 84, 171),
    "throw_leaves_height": (19, 101, 50),
    "throw_last_of_suit": (73, 48, 11),
    "throw_last_to_previous": (5, 4, 26),
    "throw_one_of_two": (-64, -51, 0),
    "throw_length": (-47, 23, -45),
    "throw_rivals": (14, -7, 31),
    "throw_surplus": (39, -71, -9),
    "throw_next_lacks": (-27, -18, 43),
    "throw_top_lacks": (-28, -45, -41),
    "throw_trump": (-80, -75, -29),
    "throw_safe_trump": (-23, -124, -34),
    "take": (-82, -115, -78),
    "take_cuts": (104, 143, 123),
    "take_their_cards": (-64, -8, 9),
    "take_own_cards": (17, -16, -73),
}
_BY_STAGE = np.rec.fromarrays(
    list(_WEIGHTS.values()), np.dtype([(name, np.int64) for name in _WEIGHTS], align=True)
)
Weights: TypeAlias = Any


@inlined
def weights_for(table: Table) -> Weights:
    return _BY_STAGE[min(table.players_in, 4) - 2]
