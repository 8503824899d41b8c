"""When a bot gets its ladder and field tests, and what the ladder shows."""

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from games.bots import ladder, services, trials
from games.models import Bot, Tournament
from games.queue import batch_runner, leases
from tests.games.helpers import WORKER, bot_that, play_everything, upload

pytestmark = pytest.mark.django_db


def background_tests_of(bot):
    return Tournament.objects.background_tests().testing(bot)


@pytest.mark.slow
def test_only_a_bot_that_passes_its_trial_is_tested_further(client, can_sandbox):
    sound, broken = (
        upload(n, bot_that(line), tested=True) for n, line in [("a", ""), ("b", "1/0")]
    )
    assert not Tournament.objects.background_tests().exists()
    play_everything()
    assert background_tests_of(sound).get().status == "finished"

    assertContains(client.get(broken.get_absolute_url()), "failed its trial")
    assertContains(client.get("/bots/"), "failed its trial")
    assert not background_tests_of(broken).exists()


def test_looking_at_a_bot_does_not_test_it_before_its_trial_ends(client):
    bot = upload("mine", tested=True)
    assertContains(client.get(bot.get_absolute_url()), "waiting for its trial")
    assert trials.of(bot)
    assert not background_tests_of(bot).exists()


def test_a_bot_that_is_brought_back_goes_on_with_the_same_test(batches_of):
    batches_of(4)
    bot = ladder.registry.named("random")
    test = ladder.queue(bot)
    batch_runner.play_next_batch()
    services.set_retired(bot, is_retired=True)
    assert leases.claim(WORKER) is None

    services.set_retired(bot, is_retired=False)
    same = ladder.test_of(bot)
    assert (same.pk, same.seed, same.tallied, same.status) == (test.pk, test.seed, 4, "queued")


def test_the_ladder_shows_each_bots_author_and_latest_version(client, host):
    for version in (1, 2):
        Bot.objects.create(name="mine", version=version, kind=Bot.Kind.UPLOAD, creator=host)
    page = client.get("/bots/")
    assertContains(page, "mine@2")
    assertContains(page, f"By <bdi>{host}</bdi>")
    assertNotContains(page, "mine@1")
    assertContains(client.get("/bots/?versions=all"), "mine@1")
    rungs = client.get("/api/v1/ladder/").json()["results"]
    assert {rung["author"] for rung in rungs} == {None, host.username}
