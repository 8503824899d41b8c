"""Whatever happens to real workers, a tournament ends with the totals of an undisturbed run."""

from signal import SIGCONT, SIGKILL, SIGSTOP

import pytest

from tests.faults.watched import IN_EIGHT_BATCHES, SHORT_LEASES, Hold, Watched
from tests.site import descendants, send, wait_until

pytestmark = pytest.mark.slow


def freeze_in_mid_batch(tournament, processes):
    """Between two of their transactions, since a frozen writer would stop all of SQLite."""

    def is_caught():
        tournament.wait_for_mid_batch()
        send(SIGSTOP, processes)
        if tournament.site.can_write() and (held := tournament.batches("state = 'leased'")):
            return held
        return send(SIGCONT, processes)

    return wait_until(is_caught, "a worker in mid-batch")


def test_a_worker_is_killed(either_site):
    either_site.environment |= SHORT_LEASES
    hold = Hold(either_site)
    server = hold.serve(workers=2)
    tournament = Watched(either_site)
    tournament.wait_for_mid_batch()
    workers = descendants(server.pid)
    freeze_in_mid_batch(tournament, workers)
    send(SIGKILL, workers)
    hold.release()
    assert tournament.ends_undisturbed()
    assert tournament.batches("attempts > 1")
    assert "Restarting it" in server.log.read_text()


def test_the_site_and_its_worker_are_killed_together(either_site):
    either_site.environment |= SHORT_LEASES
    hold = Hold(either_site)
    server, worker = either_site.serve("--workers", 0), hold.start_worker(2)
    tournament = Watched(either_site)
    tournament.wait_for_mid_batch()
    everything = [pid for each in (server, worker) for pid in (each.pid, *descendants(each.pid))]
    freeze_in_mid_batch(tournament, everything)
    send(SIGKILL, everything)
    hold.release()
    server.wait()
    either_site.serve_with_worker(2)
    assert tournament.ends_undisturbed()
    assert tournament.batches("attempts > 1")


def test_a_worker_returns_after_its_lease_ran_out(either_site):
    either_site.environment |= SHORT_LEASES
    either_site.serve("--workers", 0)
    hold = Hold(either_site)
    sleeper = hold.start_worker()
    tournament = Watched(either_site)
    tournament.wait_for_mid_batch()
    frozen = [sleeper.pid, *descendants(sleeper.pid)]
    ((batch, name),) = freeze_in_mid_batch(tournament, frozen)
    try:
        hold.release()
        either_site.start("worker", "--workers", 1)
        assert tournament.ends_undisturbed()
    finally:
        send(SIGCONT, frozen)
    wait_until(lambda: "lease had run out" in sleeper.log.read_text(), "it to try to store")
    assert tournament.ends_undisturbed()
    assert tournament.batches(f"id = {batch}") != [(batch, name)]


def test_every_message_is_delivered_twice(either_site):
    either_site.serve("--workers", 0)
    twice = (
        "from games.queue import wakeups; from getaway import worker; send = wakeups._send;"
        "wakeups._send = lambda *message: [send(*message), send(*message)]; worker.run(2)"
    )
    either_site.start("shell", "--command", IN_EIGHT_BATCHES + twice)
    tournament = Watched(either_site)
    assert tournament.ends_undisturbed()
    assert len(tournament.batches("attempts = 1")) >= 8
    assert not tournament.batches("attempts > 1")


def test_three_workers_share_a_tournament(either_site):
    either_site.serve("--workers", 0)
    hold = Hold(either_site)
    for _ in range(3):
        hold.start_worker()
    wait_until(lambda: len(either_site.query("SELECT id FROM games_worker")) == 3, "the workers")
    tournament = Watched(either_site)
    wait_until(lambda: len(tournament.batches("state = 'leased'")) > 1, "a second one to join in")
    hold.release()
    assert tournament.ends_undisturbed()
    assert len({worker for _, worker in tournament.batches("state = 'done'")}) > 1
