from collections.abc import Sequence
from typing import Any

from engine.jit import plain_arrays
from engine.kernel.cardsets import CARD_SET
from engine.kernel.state import DEAL

_ZEROS = plain_arrays.dtype(DEAL)


def empty() -> Any:
    return [_ZEROS.copy()]


def card_sets(masks: Sequence[tuple[int, int]]) -> Any:
    return plain_arrays.rec.fromarrays(list(zip(*masks, strict=True)), CARD_SET)


def saved(buffer: Any) -> Any:
    return buffer[0].copy()


def restored(saved: Any) -> Any:
    return [saved]
