"""A league's nights as an iCalendar feed."""

from datetime import UTC, datetime, timedelta

from django.utils import translation
from icalendar import Calendar, Event, Timezone

from league.common import house_rule_labels
from league.common.i18n import say
from league.models import League, Night

USUAL_LENGTH = timedelta(hours=3)


def feed(league: League) -> bytes:
    calendar = Calendar()
    calendar.add("prodid", "-//Getaway League//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", league.name)
    # iCalendar requires at least one component, even when there are no nights.
    calendar.add_component(Timezone.from_tzid("UTC"))
    with translation.override(league.language):
        for night in league.nights.all():
            calendar.add_component(_event(league, night))
    return bytes(calendar.to_ical())


def _event(league: League, night: Night) -> Event:
    event = Event()
    event.add("uid", f"{night.code}@getaway")
    # A fixed time, or calendar apps would treat every night as changed on each refresh.
    event.add("dtstamp", league.created_at)
    title = night.title or say("Getaway night")
    event.add("summary", f"{league.name}: {title}")
    event.add("description", house_rule_labels.summary(night.rules))
    if night.place:
        event.add("location", night.place)
    if night.starts_at is None:
        event.add("dtstart", night.date)
    else:
        start = datetime.combine(night.date, night.starts_at, league.zone).astimezone(UTC)
        event.add("dtstart", start)
        event.add("dtend", start + USUAL_LENGTH)
    return event
