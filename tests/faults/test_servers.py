"""Whatever happens to Redis or PostgreSQL, a tournament ends as an undisturbed run would."""

from signal import SIGCONT, SIGSTOP

import pytest

from tests.faults.watched import Watched
from tests.site import wait_until


@pytest.mark.parametrize("workers", [1, 2])
def test_redis_is_restarted_empty(own_site, workers):
    own_site.serve("--workers", workers)
    tournament = Watched(own_site)
    tournament.wait_for_mid_batch()
    own_site.redis.kill()
    wait_until(lambda: not tournament.batches("state = 'leased'"), "a batch to end without it")
    assert tournament.batches("state = 'waiting'")
    own_site.redis.start()
    assert tournament.ends_undisturbed()


def test_postgresql_is_restarted(own_site):
    server = own_site.serve("--workers", 2)
    tournament = Watched(own_site)
    tournament.wait_for_mid_batch()
    own_site.postgres.kill()
    wait_until(lambda: "cannot reach the database" in server.log.read_text(), "it to be missed")
    page = own_site.request("GET", f"/tournaments/{tournament.id}/")
    assert (page.status_code, "The database is not answering" in page.text) == (503, True)
    assert "/: The database is not answering: " in server.log.read_text()
    own_site.postgres.start()
    assert tournament.ends_undisturbed()
    assert "Final standings" in own_site.get(f"/tournaments/{tournament.id}/")


@pytest.mark.parametrize("trouble", ["down", "frozen"])
def test_pages_answer_without_redis_and_play_starts_once_it_is_back(own_site, trouble):
    own_site.serve("--workers", 2)
    redis = own_site.redis
    redis.kill() if trouble == "down" else redis.process.send_signal(SIGSTOP)
    tournament = Watched(own_site)
    assert "Queued" in own_site.get(f"/tournaments/{tournament.id}/")
    redis.start() if trouble == "down" else redis.process.send_signal(SIGCONT)
    assert tournament.ends_undisturbed()
