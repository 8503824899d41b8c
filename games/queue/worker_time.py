"""How the workers' time is cut up and shared.

A tournament's *load* is the worker time that it has had, with older time counting for less and
less. The one with the least load goes next, so each gets an equal share however slow its bots are.
"""

from datetime import timedelta

BATCH_SECONDS = 2.0
# A batch that turns out slower than expected stops here, and hands the rest back.
LONGEST_BATCH_SECONDS = 2 * BATCH_SECONDS
_SHORTEST_BATCH_SECONDS = 0.2
_BATCHES_FOR_A_SMOOTH_BAR = 20
_HALF_LIFE = timedelta(seconds=10)
# The ladder's time counts this many times over, so it mostly uses workers that would be idle.
LADDER_HANDICAP = 30


def faded(load: float, age: timedelta) -> float:
    return float(load * 0.5 ** max(age / _HALF_LIFE, 0))


def batch_size(*, deals: int, left: int, seconds_a_deal: float, orders: int) -> int:
    # A short tournament moves its bar, and the end of a long one keeps every worker busy.
    share = min(deals / _BATCHES_FOR_A_SMOOTH_BAR, left / 3) * seconds_a_deal
    seconds = min(max(share, _SHORTEST_BATCH_SECONDS), BATCH_SECONDS)
    size = max(int(seconds / seconds_a_deal), 1)
    # Whole turns of the schedule keep the standings fair while they are still coming in.
    return size - size % orders or size
