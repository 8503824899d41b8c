"""Times on an organiser's clock."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo


def instant(wall_time: datetime, zone: ZoneInfo) -> datetime:
    """A time that the clocks repeat is the first of the two. One that they skip moves with them."""
    return wall_time.replace(tzinfo=zone, fold=0).astimezone(UTC)


def next_start(first: datetime, zone: ZoneInfo, *, every: timedelta, after: datetime) -> datetime:
    """`first` is a wall time. Days are counted on the calendar, so the hour survives a change."""
    turns = max((after - instant(first, zone)) // every - 1, 0)
    while (start := instant(first + turns * every, zone)) <= after:
        turns += 1
    return start
