from datetime import timedelta

import icalendar
import pytest
from django.urls import reverse
from django.utils import timezone

from league.leagues import calendar
from tests.league.helpers import planned_night


def test_the_feed_is_the_same_an_hour_later(league, family, monkeypatch):
    planned_night(family, "")
    first, later = calendar.feed(league), timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert b"DTSTAMP" in first
    assert calendar.feed(league) == first


def test_a_feed_with_no_nights_still_has_a_component(league):
    (zone,) = icalendar.Calendar.from_ical(calendar.feed(league)).subcomponents
    assert (zone.name, [each.name for each in zone.subcomponents]) == ("VTIMEZONE", ["STANDARD"])


@pytest.mark.parametrize(
    ("address", "is_private"),
    [
        ("http://192.168.1.20:8000", True),
        ("http://getaway.local:8000", True),
        ("http://laptop:8000", True),
        ("https://getaway.example.org", False),
    ],
)
def test_the_download_comes_first_where_online_calendars_cannot_reach(
    league, host_client, settings, address, is_private
):
    settings.SITE_URL = address
    page = host_client.get(reverse("nights", args=[league.slug])).text
    assert ("Download the nights" in page, "Subscribe to" in page) == (is_private, not is_private)
