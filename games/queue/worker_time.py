"""How the workers' time is cut up and shared.

A tournament's *load* is the worker time that it has had, with older time counting for less and
less. The one with the least load goes next, so each gets an equal share however slow its bots are.
"""

from datetime import timedelta

BATCH_SECONDS = 2.0
# Outside bots start afresh for each batch. So it plays for this many times as long, up to a limit.
_STARTS_A_BATCH, _MOST_SECONDS_TO_REPAY_A_START = 12, 60
_SHORTEST_BATCH_SECONDS = 0.2
_BATCHES_FOR_A_SMOOTH_BAR = 20
_HALF_LIFE = timedelta(seconds=10)
# The ladder's time counts this many times over, so it mostly uses workers that would be idle.
LADDER_HANDICAP = 30


def faded(load: float, age: timedelta) -> float:
    return float(load * 0.5 ** max(age / _HALF_LIFE, 0))


def longest_batch(seconds_to_start: float) -> float:
    """One that turns out slower than expected stops here, and hands the rest back."""
    return 2 * max(BATCH_SECONDS, _to_repay(seconds_to_start))


def _to_repay(seconds_to_start: float) -> float:
    return min(_STARTS_A_BATCH * seconds_to_start, _MOST_SECONDS_TO_REPAY_A_START)


def batch_size(
    *, deals: int, left: int, seconds_a_deal: float, orders: int, seconds_to_start: float = 0
) -> int:
    # A short tournament moves its bar, and the end of a long one keeps every worker busy.
    share = min(deals / _BATCHES_FOR_A_SMOOTH_BAR, left / 3) * seconds_a_deal
    seconds = max(min(share, BATCH_SECONDS), _SHORTEST_BATCH_SECONDS, _to_repay(seconds_to_start))
    size = max(int(seconds / seconds_a_deal), 1)
    # Whole turns of the schedule keep the standings fair while they are still coming in.
    return size - size % orders or size
