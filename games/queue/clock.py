"""Whether anything is there to start what is due."""

from datetime import timedelta

from games.queue import liveness

SWEEP_EVERY = timedelta(seconds=2)
NAME = "clock"


def is_running() -> bool:
    return bool(liveness.running_among([NAME]))
