"""Converting times in an organiser's time zone, across changes of the clocks."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from league.common.errors import Refusal


def instant(wall_time: datetime, zone: ZoneInfo) -> datetime:
    """An ambiguous local time means the first of the two. A skipped one moves forward."""
    return wall_time.replace(tzinfo=zone, fold=0).astimezone(UTC)


def start_time(at: datetime, zone: ZoneInfo) -> datetime:
    """The instant that someone asked to start at. A time with no offset is on `zone`'s clock."""
    if not 2000 <= at.year <= 2200:
        raise Refusal(f"The year {at.year} is too far off. Check the date.", field="starts_at")
    start = at if at.tzinfo else instant(at, zone)
    if start < timezone.now() - timedelta(minutes=1):
        shown = f"{start.astimezone(zone):%Y-%m-%d %H:%M %Z}"
        raise Refusal(f"{shown} has passed. Give a later time, or none.", field="starts_at")
    return start


def next_start(first: datetime, zone: ZoneInfo, *, every: timedelta, after: datetime) -> datetime:
    """`first` is a wall time. Days are counted on the calendar, so the hour survives a change."""
    turns = max((after - instant(first, zone)) // every - 1, 0)
    while (start := instant(first + turns * every, zone)) <= after:
        turns += 1
    return start
