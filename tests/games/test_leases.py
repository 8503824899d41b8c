from datetime import timedelta

import pytest
from django.utils import timezone

from games.models import Batch, Tournament
from games.services import leases, playing
from tests.games.helpers import play_everything, totals, tournament
from tests.racing import race

pytestmark = pytest.mark.django_db


@pytest.fixture
def wakes(monkeypatch):
    calls = []
    monkeypatch.setattr(leases, "wake", lambda: calls.append("wake"))
    return calls


def tally_of(batch):
    series = playing.series_of(batch.tournament)
    series.play(range(batch.start, batch.stop))
    return series.tally


def let_leases_run_out():
    Batch.objects.filter(state="leased").update(lease_ends_at=timezone.now() - timedelta(seconds=1))
    leases.sweep()


def test_the_sweep_leaves_a_live_lease_alone():
    tournament(deals=6)
    batch = leases.claim()
    leases.sweep()
    assert leases.claim() is None
    assert leases.renew(batch)


def test_a_worker_that_returns_after_its_lease_ran_out_stores_nothing():
    made = tournament(deals=6)
    stale = leases.claim()
    let_leases_run_out()
    fresh = leases.claim()

    assert fresh.pk == stale.pk
    assert not leases.renew(stale)
    assert not leases.store(stale, tally_of(stale), seconds=1)
    assert leases.store(fresh, tally_of(fresh), seconds=1)
    assert not leases.store(fresh, tally_of(fresh), seconds=1)
    assert sum(losses for _, losses in totals(made).values()) == 6


def test_a_long_batch_renews_its_lease_and_stops_once_it_is_lost(monkeypatch):
    made = tournament(deals=600_000)
    answers = iter([True, False])
    monkeypatch.setattr(playing, "RENEW_AFTER_SECONDS", -1)
    monkeypatch.setattr(leases, "renew", lambda batch: next(answers))
    playing.play_next_batch()
    assert list(answers) == []
    assert not made.batches.filter(state="done").exists()


def test_spare_messages_change_nothing():
    made = tournament()
    play_everything()
    before = totals(made)
    play_everything()
    made.refresh_from_db()
    assert (made.status, totals(made)) == ("finished", before)


def test_tournaments_take_turns():
    first, second = tournament(), tournament()
    assert [leases.claim().tournament for _ in range(2)] == [first, second]


def test_the_sweep_starts_what_is_due(wakes):
    made = tournament(due_at=timezone.now() + timedelta(hours=1))
    leases.sweep()
    assert (leases.claim(), wakes) == (None, [])

    Tournament.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    leases.sweep()
    assert wakes == ["wake"]
    assert leases.claim().tournament == made


def test_the_sweep_sends_a_message_only_when_work_has_stopped_moving(wakes):
    tournament()
    leases.claim()
    Tournament.objects.update(last_claimed_at=timezone.now() + timedelta(minutes=1))
    leases.sweep()
    assert wakes == []

    Tournament.objects.update(last_claimed_at=timezone.now() - timedelta(minutes=1))
    leases.sweep()
    assert wakes == ["wake"]


def test_a_batch_that_keeps_failing_fails_its_tournament_with_the_reason(monkeypatch):
    made = tournament(deals=6)
    monkeypatch.setattr(playing, "series_of", lambda tournament: 1 / 0)
    for _ in range(leases.MAX_ATTEMPTS):
        with pytest.raises(ZeroDivisionError):
            playing.play_next_batch()
    leases.sweep()
    made.refresh_from_db()
    assert made.status == "failed"
    assert "failed 5 times. ZeroDivisionError" in made.failure


def test_a_batch_of_a_deleted_tournament_is_dropped():
    made = tournament()
    batch = leases.claim()
    tally = tally_of(batch)
    made.delete()
    assert not leases.store(batch, tally, seconds=1)


@pytest.mark.django_db(transaction=True)
def test_racing_workers_claim_different_batches_and_the_last_ones_finish_it():
    made = tournament()
    claimed = race(*[leases.claim] * 8)
    batches = [batch for batch in claimed if batch]
    assert sorted(batch.pk for batch in batches) == sorted(b.pk for b in made.batches.all())

    results = [(batch, tally_of(batch)) for batch in batches]
    assert all(race(*[lambda r=result: leases.store(*r, seconds=1) for result in results]))
    made.refresh_from_db()
    assert made.status == "finished"
