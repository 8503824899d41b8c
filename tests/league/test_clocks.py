"""In 2099, Toronto's clocks go forward on 8 March and London's on 29 March. Lahore's never do."""

from datetime import UTC, date, datetime, time, timedelta

import pytest
from bs4 import BeautifulSoup
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from league.models import Change, Deal
from league.nights import selectors
from tests.league.helpers import edit_league, lose, new_night, open_night
from tests.tabs import Tab

TORONTO, LAHORE, LONDON = "America/Toronto", "Asia/Karachi", "Europe/London"
EVENING = time(19, 30)


@pytest.fixture
def league(league):
    edit_league(league, time_zone=LONDON, is_public=True)
    return league


def times_shown(url, zone, client=None, **headers):
    client = client or Client()
    client.cookies["getaway_zone"] = zone
    page = BeautifulSoup(client.get(url, headers=headers).text, "html.parser")
    return [each.text for each in page.select("time")]


@pytest.mark.parametrize(
    ("day", "zone", "shown"),
    [
        ("2099-03-06", TORONTO, "14:30 your time (19:30 London time)"),
        ("2099-03-13", TORONTO, "15:30 your time (19:30 London time)"),
        ("2099-04-03", TORONTO, "14:30 your time (19:30 London time)"),
        ("2099-03-27", LAHORE, "Saturday, 00:30 your time (Friday, 19:30 London time)"),
        ("2099-04-03", LAHORE, "23:30 your time (19:30 London time)"),
        ("2099-03-27", "Africa/Accra", "19:30"),
        ("2099-04-03", "Africa/Accra", "18:30 your time (19:30 London time)"),
        ("2099-04-03", LONDON, "19:30"),
        ("2099-04-03", "", "19:30 London time"),
        ("2099-04-03", "../../etc/passwd", "19:30 London time"),
    ],
)
def test_a_nights_time_follows_each_zones_own_daylight_saving(league, day, zone, shown):
    night = new_night(league, date=date.fromisoformat(day), starts_at=EVENING)
    for url in (night.get_absolute_url(), reverse("nights", args=[league.slug])):
        assert times_shown(url, zone) == [shown]


def test_the_next_night_has_the_readers_own_date(league):
    new_night(league, date=date(2099, 3, 27), starts_at=EVENING)
    assert times_shown(league.get_absolute_url(), "Asia/Calcutta") == [
        "Saturday 28 March, 01:00 your time (Friday, 19:30 London time)"
    ]


@pytest.mark.parametrize(
    ("language", "saturday", "london"),
    [("pa", "ਸ਼ਨਿੱਚਰਵਾਰ", "ਲੰਡਨ"), ("ur", "ہفتہ", "لندن"), ("hi", "शनिवार", "लंदन")],
)
def test_the_day_and_the_place_are_in_the_readers_language(league, language, saturday, london):
    night = new_night(league, date=date(2099, 3, 27), starts_at=EVENING)
    (shown,) = times_shown(night.get_absolute_url(), LAHORE, accept_language=language)
    assert f"{saturday}, 00:30" in shown
    assert london in shown


def test_tonight_is_not_said_to_someone_for_whom_it_is_still_yesterday(league, monkeypatch):
    monkeypatch.setattr(timezone, "now", lambda: datetime(2099, 3, 6, 6, tzinfo=UTC))
    new_night(league, starts_at=EVENING)
    assert times_shown(league.get_absolute_url(), LONDON) == ["tonight, 19:30"]
    assert times_shown(league.get_absolute_url(), "America/Vancouver") == [
        "Friday 6 March, 11:30 your time (19:30 London time)"
    ]


def test_deals_logs_and_shared_buttons_are_by_each_readers_clock(league, family, host_client):
    night = open_night(family, "ABC", date=league.tonight())
    deal, at = lose(night, family, "A"), datetime(2026, 3, 13, 20, tzinfo=UTC)
    Deal.objects.update(recorded_at=at, played_at=at)
    Change.objects.update(at=at)
    table = night.tables.get().get_absolute_url()
    in_toronto = "16:00 your time (20:00 London time)"
    for zone, shown in [(LONDON, "20:00"), (TORONTO, in_toronto), (LONDON, "20:00")]:
        assert times_shown(table, zone, live_part="pad", live_heard="the same") == [shown]
    assert times_shown(reverse("deals", args=[league.slug, night.pk]), TORONTO) == [in_toronto]
    log = times_shown(reverse("deal", args=[league.slug, deal.pk]), TORONTO, host_client)
    assert log == [f"13 Mar 2026, {in_toronto}"]


def test_a_new_league_is_in_its_organisers_zone_even_with_no_script(host_client):
    host_client.cookies["getaway_zone"] = "Asia/Calcutta"
    page = Tab(host_client, "/leagues/new/").page
    assert page.select_one("[name=time_zone] [selected]")["value"] == "Asia/Kolkata"


@pytest.mark.parametrize(
    ("server", "zone", "day"),
    [("Pacific/Pago_Pago", "Pacific/Auckland", 7), ("Pacific/Kiritimati", "Pacific/Honolulu", 6)],
)
@pytest.mark.slow
def test_today_is_the_leagues_and_not_the_servers_or_the_readers(
    league, family, host_client, monkeypatch, settings, server, zone, day
):
    settings.TIME_ZONE = host_client.cookies["getaway_zone"] = server
    edit_league(league, time_zone=zone)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2026, 3, 6, 20, tzinfo=UTC))
    today = date(2026, 3, day)
    new_night(league, date=today - timedelta(days=1))
    tab = Tab(host_client, reverse("tonight", args=[league.slug]))
    tab.fill(players=[family[each] for each in "ABC"]).press("Start playing").press("Anu")
    assert Deal.objects.get().date == selectors.nights_under_way(league).get().date == today
