import os
import select
import time

_SECONDS_AWAKE = 0.0002


def stay_awake_for(poller: "select.poll") -> list[tuple[int, int]]:
    """Most lines come sooner than a processor that has gone idle wakes up again."""
    until = time.monotonic() + _SECONDS_AWAKE
    while not (ready := poller.poll(0)) and time.monotonic() < until:
        os.sched_yield()
    return ready
