"""Whether anything is there to start what is due."""

from datetime import timedelta

from games import presence

SWEEP_EVERY = timedelta(seconds=2)
NAME = "clock"


def is_running() -> bool:
    return bool(presence.among([NAME]))
