from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from games.bots import ladder
from games.bots import services as registration
from games.models import Schedule, Tournament
from games.queue import leases, periodic, workers
from games.tournaments import services as tournaments
from games.tournaments.local_time import next_start
from games.tournaments.schedules import services as schedules
from tests.games.helpers import WORKER, plan, play_everything, tournament, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def wakes(monkeypatch):
    queues = []
    monkeypatch.setattr(periodic, "wake", queues.append)
    monkeypatch.setattr(ladder, "queue_the_untested", lambda: None)
    return queues


def starts(first, zone, days, count):
    moment = datetime(2000, 1, 1, tzinfo=UTC)
    for _ in range(count):
        moment = next_start(
            datetime.fromisoformat(first), ZoneInfo(zone), every=timedelta(days), after=moment
        )
        yield f"{moment:%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("first", "zone", "days", "in_utc"),
    [
        ("2030-03-30 20:00", "Europe/London", 1, ["03-30 20:00", "03-31 19:00", "04-01 19:00"]),
        ("2030-10-20 20:00", "Europe/London", 7, ["10-20 19:00", "10-27 20:00", "11-03 20:00"]),
        # A time that is skipped, and one that comes twice, each start once.
        ("2030-03-09 02:30", "America/Toronto", 1, ["03-09 07:30", "03-10 07:30", "03-11 06:30"]),
        ("2030-11-02 01:30", "America/Toronto", 1, ["11-02 05:30", "11-03 05:30", "11-04 06:30"]),
        ("2030-03-30 00:15", "Asia/Kolkata", 1, ["03-29 18:45", "03-30 18:45", "03-31 18:45"]),
    ],
)
def test_a_schedule_keeps_its_hour_when_the_clocks_change(first, zone, days, in_utc):
    assert list(starts(first, zone, days, 3)) == in_utc


@pytest.mark.postgres
def test_a_start_is_on_the_organisers_clock():
    at = datetime.fromisoformat("2099-07-01 20:00")
    made = tournaments.create(plan(time_zone="Asia/Karachi"), at=at)
    assert (made.status, made.due_at) == ("scheduled", datetime(2099, 7, 1, 15, tzinfo=UTC))


@pytest.mark.postgres
def test_the_sweep_starts_what_is_due_and_wakes_only_an_idle_worker(wakes):
    workers.register(WORKER.name)
    made = tournament(deals=10**8, due_at=timezone.now() + timedelta(hours=1))
    periodic.run_periodic_jobs()
    assert (leases.claim(WORKER), wakes) == (None, [])

    Tournament.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    periodic.run_periodic_jobs()
    assert leases.claim(WORKER).tournament == made
    periodic.run_periodic_jobs()
    assert len(wakes) == 1


def daily(*names, missed_days):
    schedule = schedules.create(plan(*names, deals=6, seed=None), repeat="daily")
    long_ago = timedelta(days=missed_days, minutes=1)
    Schedule.objects.update(
        due_at=schedule.due_at - long_ago, first_day=schedule.first_day - long_ago
    )
    return Schedule.objects.get()


@pytest.mark.postgres
def test_after_downtime_the_missed_starts_run_once():
    schedule = daily(missed_days=10)
    for _ in range(3):
        schedules.start_those_due()
        play_everything(schedule)
    assert schedule.tournaments.count() == 1
    assert timezone.now() < schedule.due_at <= timezone.now() + timedelta(days=1)


@pytest.mark.postgres
def test_each_start_has_a_new_seed_but_waits_for_the_one_before():
    schedule = daily(missed_days=0)
    for is_played in (False, True, True):
        Schedule.objects.update(due_at=timezone.now() - timedelta(minutes=1))
        schedules.start_those_due()
        if is_played:
            play_everything()
    assert len({each.seed for each in schedule.tournaments.all()}) == 2


@pytest.mark.postgres
def test_starts_that_fall_in_a_pause_are_left_out():
    schedule = daily(missed_days=2)
    schedules.set_paused(schedule, is_paused=True)
    schedules.start_those_due()
    schedules.set_paused(schedule, is_paused=False)
    schedules.start_those_due()
    assert not schedule.tournaments.exists()


@pytest.mark.postgres
def test_a_schedule_follows_new_versions_and_says_why_it_could_not_start():
    upload("mine")
    schedule = daily("mine", "steady", missed_days=0)
    newer = upload("mine")
    schedules.start_those_due()
    assert schedule.tournaments.get().entries.first().bot == newer

    Tournament.objects.update(status="finished")
    registration.set_retired(newer, is_retired=True)
    Schedule.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    schedules.start_those_due()
    assert "mine is retired" in Schedule.objects.get().problem


@pytest.mark.postgres
def test_a_schedule_that_always_fails_stops_neither_the_others_nor_the_workers(wakes):
    workers.register("one")
    broken, sound = (schedules.create(plan(), repeat="daily") for _ in range(2))
    Schedule.objects.update(due_at=timezone.now() - timedelta(minutes=1))
    Schedule.objects.filter(pk=broken.pk).update(time_zone="Nowhere/Else")
    with pytest.raises(KeyError):
        periodic.run_periodic_jobs()
    assert (sound.tournaments.count(), len(wakes)) == (1, 1)
