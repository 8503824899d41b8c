from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from games.queue import workers
from getaway.backups import automatic, retention
from getaway.backups import services as backups
from getaway.database import corruption
from league.models import Account, Night
from league.nights import services as nights
from tests.league.helpers import edit_player, lose, new_league, open_night, played_night, words

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("GETAWAY_DATA", str(tmp_path))


def back_up(*, days_later=0):
    state = automatic.BackupState.load()
    state.looked_at -= days_later * automatic.DAY
    automatic.back_up_if_due(state)
    return [each.trigger for each in retention.backups()]


@pytest.mark.slow
@pytest.mark.postgres
def test_one_follows_a_closed_night_and_a_day_with_a_change(family, host, client):
    night = open_night(family, "ABC")
    assert back_up() == ["daily"]
    lose(night, family, "A")
    with CaptureQueriesContext(connection) as queries:
        assert back_up() == ["daily"]
    assert len(queries) == 1
    nights.close(night=night)
    assert back_up() == back_up() == ["night-closed", "daily"]
    with backups.opened(retention.backups()[0].path) as backup:
        assert night.deals.using(backup.alias).count() == 1

    client.force_login(host)
    workers.register("one")
    assert len(back_up(days_later=1)) == 2
    edit_player(family["A"], name="Zed")
    assert (len(back_up()), len(back_up(days_later=-9))) == (2, 3)  # the clock was set back


@pytest.mark.slow
@pytest.mark.postgres
def test_a_night_closed_in_the_future_does_not_hide_later_closings(family):
    wrong = played_night(family, "ABC", "A")
    Night.objects.filter(pk=wrong.pk).update(closed_at=timezone.now() + timedelta(days=400))
    before = back_up()
    played_night(family, "ABC", "B")
    assert back_up() == ["night-closed", *before]


def backup_dated(at):
    retention.folder().mkdir(exist_ok=True)
    (retention.folder() / f"{at:%Y-%m-%d-%H%M%S-%f}-daily.sqlite3.gz").touch()


@pytest.mark.slow
def test_backups_dated_in_the_future_neither_pass_for_the_latest_nor_crowd_it_out(family):
    for day in range(400, 440):
        backup_dated(timezone.now() + timedelta(days=day))
    for loser in "ABC":
        played_night(family, "ABC", loser)
        back_up()
    assert back_up()[:3] == ["night-closed"] * 3


def test_the_page_gives_times_in_the_operators_zone_and_names_it(client, settings):
    settings.TIME_ZONE = "UTC"
    backup_dated(datetime(2026, 1, 16, 22, tzinfo=UTC))
    client.force_login(operator := Account.objects.create_superuser("operator"))
    assert "16 Jan 2026, 22:00 UTC time" in words(client.get("/backups/"))
    new_league("Family", organiser=operator, time_zone="Asia/Kolkata")
    assert "17 Jan 2026, 03:30 India time" in words(client.get("/backups/"))


def test_an_empty_site_makes_none():
    assert back_up() == []


@pytest.mark.slow
def test_a_failure_keeps_the_old_ones_and_is_shown_to_the_operator(family, client, monkeypatch):
    back_up()
    client.force_login(Account.objects.create_superuser("operator"))
    monkeypatch.setattr(corruption, "is_corrupt", lambda file: True)
    assert back_up(days_later=1) == ["daily"]
    for page in ("/", "/status/", "/backups/"):
        assert "The database is damaged" in client.get(page).text
    (kept,) = retention.backups()
    assert client.get(f"/backups/{kept.path.name}").getvalue() == kept.path.read_bytes()
    assert client.get("/backups/..").status_code == 404


def test_thinning_keeps_the_recent_and_ever_fewer_of_the_old():
    kept = []
    for day in range(800):
        at = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(day)
        kept.insert(0, retention.Backup(Path(str(day)), at, retention.Trigger.DAILY, 1))
        surplus = retention.surplus(kept)
        kept = [each for each in kept if each not in surplus]
    ages = [(at - each.at).days for each in kept]
    assert ages[:7] == list(range(7))
    assert len(kept) < 25
    assert len({each.at.strftime("%Y-%m") for each in kept}) == 13
    assert str(kept[-1].at.date()) == "2024-12-31"
