"""Whether a clock is running. Its loop is in `getaway.clock`."""

from games.queue import liveness

NAME = "clock"


def is_running() -> bool:
    return bool(liveness.running_among([NAME]))
