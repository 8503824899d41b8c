import os
import select
import time

_SECONDS_AWAKE = 0.0002


def busy_poll(poller: "select.poll") -> list[tuple[int, int]]:
    """Poll briefly without sleeping: most lines arrive sooner than an idle processor wakes."""
    until = time.monotonic() + _SECONDS_AWAKE
    while not (ready := poller.poll(0)) and time.monotonic() < until:
        os.sched_yield()
    return ready
