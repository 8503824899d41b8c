import pytest
from pytest_django.asserts import assertContains, assertNotContains

from games.models import Tournament
from games.services import playing, workers
from league.models import Account
from tests.games.helpers import play_everything, tournament

pytestmark = pytest.mark.django_db

FORM = {"bot_names": ["random", "steady"], "table_size": 4, "deals": 600, "preset": "donkey"}


def test_a_stranger_can_read_tournaments_but_not_start_one(client):
    assertContains(client.get(tournament(name="<b>Cup</b>").get_absolute_url()), "&lt;b&gt;Cup")
    assertContains(client.get("/tournaments/"), "Cup")
    assert client.post("/tournaments/new/", FORM).url.startswith("/login/")


def test_the_form_starts_a_tournament_under_the_chosen_rules(host_client, host):
    response = host_client.post("/tournaments/new/", FORM)
    made = Tournament.objects.get()
    assert response.url == f"/tournaments/{made.pk}/"
    assert (made.creator, made.rules.trump) == (host, "unfollowed")


def test_the_form_keeps_what_was_typed_when_it_refuses(host_client):
    response = host_client.post("/tournaments/new/", FORM | {"bot_names": ["random"]})
    assertContains(response, "two bots or more")
    assertContains(response, 'value="600"')


def test_the_page_says_when_no_worker_is_running(client):
    url = tournament().get_absolute_url()
    assertContains(client.get(url), "No worker is running")
    workers.check_in("one")
    assertNotContains(client.get(url), "No worker is running")


def test_a_poll_gets_nothing_until_there_is_progress(client):
    url = tournament().get_absolute_url()
    poll = f"{url}?v={client.get(url).context['version']}"
    assert client.get(poll, headers={"HX-Request": "true"}).status_code == 204
    playing.play_next_batch()
    assertContains(client.get(poll, headers={"HX-Request": "true"}), "1,002 of 6,000 deals")


def test_the_seed_is_hidden_and_the_page_polls_until_the_finish(client):
    made = tournament(seed=None)
    assert int(made.seed).bit_length() > 90
    assertNotContains(client.get(made.get_absolute_url()), made.seed)
    assertContains(client.get(made.get_absolute_url()), "hx-get")
    play_everything()
    assertContains(client.get(made.get_absolute_url()), made.seed)
    assertNotContains(client.get(made.get_absolute_url()), "hx-get")


def test_an_organiser_deletes_only_their_own(host_client, host):
    mine, theirs = tournament(creator=host), tournament(creator=Account.objects.create_user("x"))
    assert host_client.post(f"/tournaments/{theirs.pk}/delete/").status_code == 403
    host_client.post(f"/tournaments/{mine.pk}/delete/")
    assert list(Tournament.objects.all()) == [theirs]
