from collections.abc import Sequence
from typing import Any
from zlib import crc32

import numba
import numpy as np

from engine.errors import UnreadableError
from engine.kernel.cardsets import CARD_SET
from engine.kernel.memory import STATE

_IS_UNCOMPILED = vars(numba.config)["DISABLE_JIT"]
# Uncompiled, the kernel needs a record's attributes. Otherwise they only slow Python down.
_BOX = np.dtype((np.record, STATE)) if _IS_UNCOMPILED else STATE
_LAYOUT = crc32(str(STATE.descr).encode()).to_bytes(4)


def empty() -> Any:
    return np.zeros(1, _BOX)


def card_sets(masks: Sequence[tuple[int, int]]) -> Any:
    return np.array(masks, CARD_SET).view(np.recarray)


def saved(box: Any) -> Any:
    """Only the part in use: nearly all of a box is room for the log of the longest deal."""
    log, start = box.dtype.fields["log"]
    in_use = start + int(box[0]["logged"]) * log.base.itemsize
    return _LAYOUT + bytes(box.view(np.uint8)[:in_use])


def restored(saved: Any) -> Any:
    if not saved.startswith(_LAYOUT):
        raise UnreadableError("This deal was pickled by another release of the engine.")
    box, in_use = empty(), np.frombuffer(saved, np.uint8, offset=len(_LAYOUT))
    box.view(np.uint8)[: len(in_use)] = in_use
    return box
