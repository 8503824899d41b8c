from datetime import date, timedelta
from zoneinfo import ZoneInfoNotFoundError

import pytest

from league.models import League, Night
from league.nights import recurrence
from league.nights import services as nights
from league.nights.replies import services as replies
from tests.league.helpers import (
    edit_night,
    initials,
    new_league,
    new_night,
    planned_night,
    played_night,
)

WEEK = timedelta(days=7)


@pytest.mark.parametrize(
    ("repeats", "day", "following"),
    [
        ("weekly", "2026-12-25", "2027-01-01"),
        ("monthly", "2026-01-09", "2026-02-13"),
        ("monthly", "2026-12-25", "2027-01-22"),
        ("monthly", "2026-01-30", "2026-02-27"),
        ("month_end", "2026-12-25", "2027-01-29"),
        ("month_end", "2026-01-09", "2026-02-27"),
    ],
)
def test_the_next_date(repeats, day, following):
    day = date.fromisoformat(day)
    assert recurrence.following(repeats, day, not_before=day).isoformat() == following


def series(league):
    return list(league.nights.order_by("date").values_list("date", "repeats"))


@pytest.mark.postgres
def test_closing_plans_the_next_once_with_the_same_people_and_place(league, family):
    today = league.tonight()
    night = played_night(family, "ABC", "A", date=today, repeats="weekly", place="Nani’s")
    nights.reopen(night=night)
    nights.close(night=night)
    assert series(league) == [(today, "never"), (today + WEEK, "weekly")]
    following = league.nights.first()
    assert (initials(following.present()), following.place) == ("ABC", "Nani’s")


def test_a_series_outlives_nights_that_nobody_played(league, family):
    today = league.tonight()
    planned_night(family, "ABC", date=today - 3 * WEEK, repeats="weekly")
    nights.keep_series_going()
    nights.keep_series_going()
    assert series(league) == [(today - 3 * WEEK, "never"), (today, "weekly")]


def test_one_leagues_broken_series_does_not_stop_anothers(league):
    today, broken = league.tonight(), new_league("Broken")
    new_night(league, date=today - 2 * WEEK, repeats="weekly")
    new_night(broken, date=today - WEEK, repeats="weekly")
    League.objects.filter(pk=broken.pk).update(time_zone="Mars/Olympus")
    with pytest.raises(ZoneInfoNotFoundError):
        nights.keep_series_going()
    assert series(league)[-1] == (today, "weekly")


def test_deleting_one_skips_it_and_the_set_up_ends_the_series(league):
    today = league.tonight()
    nights.delete(night=new_night(league, date=today, repeats="weekly"))
    assert series(league) == [(today + WEEK, "weekly")]
    edit_night(Night.objects.get(), repeats="never")
    nights.delete(night=Night.objects.get())
    assert series(league) == []


def test_a_night_already_planned_for_that_date_takes_the_series_over(league, family):
    today = league.tonight()
    new_night(league, date=today + WEEK)
    played_night(family, "ABC", "A", date=today, repeats="weekly")
    assert series(league) == [(today, "never"), (today + WEEK, "weekly")]


def test_a_fifth_friday_stays_the_last_friday(league):
    nights.delete(night=new_night(league, date=date(2100, 1, 29), repeats="monthly"))
    for _ in range(2):
        nights.delete(night=Night.objects.get())
    assert series(league) == [(date(2100, 4, 30), "month_end")]


def test_one_no_does_not_drop_a_regular_from_the_next(league, family):
    night = planned_night(family, "ABCD", date=league.tonight(), repeats="weekly")
    replies.reply(night=night, player=family["D"], is_coming=False)
    nights.close(night=night)
    assert initials(league.nights.first().present()) == "ABCD"
