"""Estimating when a delayed tap was made, which decides its deal's place in the order of play.

A phone's time of day is never used, since it may be hours out. The phone says how long it kept the
tap, and that is believed only as far as it agrees with what the site knows.
"""

from datetime import datetime, timedelta
from typing import NamedTuple

from league.models import Report

# A tap that was kept for less than this was sent as soon as it was made.
_AT_ONCE = timedelta(seconds=1)
# More than a working clock drifts in an evening.
_DRIFT = timedelta(minutes=1)
_JUST_BEFORE = timedelta(milliseconds=1)


class Wait(NamedTuple):
    """How long a phone kept a tap before sending it."""

    # By its clock, which may have been set to another time meanwhile.
    by_clock: timedelta = timedelta()
    # By its page's timer, which cannot be set, but stops while the phone sleeps.
    at_least: timedelta = timedelta()


NO_WAIT = Wait()


def tapped_at(report: Report, wait: Wait) -> datetime | None:
    """The estimated time of the tap, or None if it was sent at once."""
    if max(wait) < _AT_ONCE:
        return None
    buttons_shown_at = _buttons_shown_at(report)
    estimate = report.received_at - max(wait)
    if estimate < buttons_shown_at - _DRIFT:
        estimate = report.received_at - wait.at_least
    return _in_its_phones_order(report, max(estimate, buttons_shown_at))


def _buttons_shown_at(report: Report) -> datetime:
    """The earliest that a phone could have shown this round with this last deal."""
    assert report.round.started_at
    seen = report.table.deals.filter(round=report.round, number__lte=report.last_seen)
    return max([report.round.started_at, *seen.values_list("recorded_at", flat=True)])


def _in_its_phones_order(report: Report, estimate: datetime) -> datetime:
    """One phone's taps keep the order in which they were made, whatever its clock did."""
    if report.sequence is None:
        return estimate
    others = report.of_the_same_phone()
    earlier = [tap.time_of_tap for tap in others.filter(sequence__lt=report.sequence)]
    later = [tap.time_of_tap - _JUST_BEFORE for tap in others.filter(sequence__gt=report.sequence)]
    return min([max([estimate, *earlier]), *later])
