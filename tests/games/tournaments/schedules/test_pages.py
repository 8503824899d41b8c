from datetime import timedelta

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from games.models import Schedule, Tournament
from games.tournaments.schedules import services as schedules
from league.realtime import topics
from tests.games.helpers import FORM, NEW, plan

pytestmark = pytest.mark.django_db


def test_a_paused_schedule_is_not_upcoming_and_shows_no_date(client):
    schedules.set_paused(schedules.create(plan(), repeat="daily"), is_paused=True)
    Schedule.objects.update(due_at=timezone.now().replace(year=2020, day=1))
    assertContains(page := client.get("/tournaments/"), "Paused schedules")
    for words in ("Upcoming", "2020", "No tournaments yet"):
        assertNotContains(page, words)


def test_its_page_hears_of_a_pause_and_of_a_start(client, django_capture_on_commit_callbacks):
    schedule = schedules.create(plan(), repeat="daily")
    changes = [
        lambda: schedules.set_paused(schedule, is_paused=False),
        schedules.start_those_due,
        schedule.delete,
    ]
    for change in changes:
        shown = client.get(schedule.get_absolute_url()).context["part"].versions
        with django_capture_on_commit_callbacks(execute=True):
            change()
        assert topics.versions(shown) != shown


@pytest.mark.parametrize(("minutes_ago", "status"), [(0, "queued"), (1, "scheduled")])
def test_a_start_in_the_current_minute_means_now(host_client, monkeypatch, minutes_ago, status):
    now = timezone.now().replace(second=59)
    monkeypatch.setattr(timezone, "now", lambda: now)
    time = f"{now - timedelta(minutes=minutes_ago):%H:%M}"
    host_client.post(NEW, FORM | {"time": time, "time_zone": "UTC"})
    assert Tournament.objects.get().status == status
