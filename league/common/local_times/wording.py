"""Times in words, for people who live in different time zones."""

from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from django.utils import dateformat
from django.utils.translation import pgettext_lazy

from league.common import names, time_zones
from league.common.i18n import say

WEEKDAY = "l"

# These are translated, and a country is named where its zone's city would mislead. Any other zone
# is called after its city.
_WELL_KNOWN_PLACES = {
    "America/Los_Angeles": pgettext_lazy("a time zone", "Los Angeles"),
    "America/New_York": pgettext_lazy("a time zone", "New York"),
    "America/Toronto": pgettext_lazy("a time zone", "Toronto"),
    "America/Vancouver": pgettext_lazy("a time zone", "Vancouver"),
    "Asia/Dubai": pgettext_lazy("a time zone", "Dubai"),
    "Asia/Karachi": pgettext_lazy("a time zone", "Pakistan"),
    "Asia/Kolkata": pgettext_lazy("a time zone", "India"),
    "Australia/Melbourne": pgettext_lazy("a time zone", "Melbourne"),
    "Australia/Sydney": pgettext_lazy("a time zone", "Sydney"),
    "Europe/London": pgettext_lazy("a time zone", "London"),
}


def place(zone: ZoneInfo) -> str:
    name = time_zones.current_name(zone.key)
    city = name.rpartition("/")[2].replace("_", " ") if name in time_zones.places() else name
    return str(_WELL_KNOWN_PLACES.get(name, city))


def for_reader(
    at: datetime, *, home: ZoneInfo, reader: ZoneInfo | None, day: str = "", day_name: str = ""
) -> str:
    """The time by the reader's clock, with the time at `home` beside it if that differs.

    `day` is a date format, to show the date too. `day_name`, such as "tonight", replaces that date
    unless the clocks differ, since it may then be untrue for the reader.
    """
    theirs, yours = at.astimezone(home), at.astimezone(reader or home)
    if yours.utcoffset() == theirs.utcoffset():
        time = f"{day_name}, {_time(theirs)}" if day_name else _time(theirs, day)
        return time if reader else _time_in(time, [home])
    weekday = WEEKDAY if yours.date() != theirs.date() else ""
    return say(
        "{yours} your time ({theirs})",
        yours=_time(yours, day or weekday),
        theirs=_time_in(_time(theirs, weekday), [home]),
    )


def for_everyone(at: datetime, *, home: ZoneInfo, others: Iterable[ZoneInfo]) -> list[str]:
    """One line for each different time, starting with that at `home`."""
    day_at_home = at.astimezone(home).date()
    west_to_east = sorted(others, key=lambda zone: (at.astimezone(zone).isoformat(), zone.key))
    zones_by_time: dict[str, list[ZoneInfo]] = {}
    for zone in (home, *west_to_east):
        local = at.astimezone(zone)
        time = _time(local, WEEKDAY if local.date() != day_at_home else "")
        zones_by_time.setdefault(time, []).append(zone)
    return [_time_in(time, zones) for time, zones in zones_by_time.items()]


def _time(local: datetime, day: str = "") -> str:
    return dateformat.format(local, f"{day}, H:i" if day else "H:i")


def _time_in(time: str, zones: Iterable[ZoneInfo]) -> str:
    places = names.in_words(dict.fromkeys(map(place, zones)))
    return say("{time} {place} time", time=time, place=places)
