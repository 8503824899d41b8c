from datetime import UTC, datetime

import pytest
from pytest_django.asserts import assertContains, assertNotContains

from engine import Rules
from games.models import Schedule, Tournament
from league.models import Account, League
from tests.games.helpers import (
    FORM,
    HTMX,
    NEW,
    play_everything,
    upload,
)

pytestmark = pytest.mark.django_db


def test_the_form_starts_a_tournament_under_the_chosen_rules(host_client, host):
    response = host_client.post(NEW, FORM)
    made = Tournament.objects.get()
    assert response.url == f"/tournaments/{made.pk}/"
    assert (made.creator, made.rules.trump) == (host, "unfollowed")


def test_a_leagues_rules_are_copied_without_naming_it(host_client, client, league):
    League.objects.update(house_rules={"deal": "piles"})
    url = host_client.post(NEW, FORM | {"league": league.pk}).url
    assert Tournament.objects.get().rules == Rules(deal="piles")
    assertNotContains(client.get(url), "Family")

    client.force_login(Account.objects.create_user("outsider"))
    assertNotContains(client.post(NEW, FORM | {"league": league.pk}), "Family")
    assert Tournament.objects.count() == 1


@pytest.mark.parametrize(
    ("change", "objection"),
    [
        ({"bot_names": ["random"]}, "two bots or more"),
        ({"format": "gauntlet"}, "needs a challenger"),
        ({"day": "2099-01-01"}, "Give a time"),
        ({"day": "2020-01-01", "time": "20:00"}, "has passed"),
        ({"day": "0001-01-01", "time": "00:00", "time_zone": "Asia/Tokyo"}, "too far off"),
    ],
)
def test_the_form_keeps_what_was_typed_when_it_refuses(host_client, change, objection):
    response = host_client.post(NEW, FORM | change)
    assertContains(response, objection)
    assertContains(response, 'value="600"')


def test_the_form_says_how_long_it_will_take_without_starting_it(host_client):
    assertContains(host_client.get(NEW), "It should take")
    response = host_client.post(NEW, FORM | {"deals": 10**8, "estimate": ""}, headers=HTMX)
    assertContains(response, "minutes")
    assert not Tournament.objects.exists()


def test_later_and_repeating_tournaments_are_listed_as_upcoming(host_client):
    when = {"day": "2099-07-01", "time": "20:00", "time_zone": "Europe/London"}
    host_client.post(NEW, FORM | when)
    url = host_client.post(NEW, FORM | when | {"repeat": "weekly"}).url
    assert Schedule.objects.get().due_at == datetime(2099, 7, 1, 19, tzinfo=UTC)
    assertContains(host_client.get("/tournaments/"), "1 Jul 2099, 20:00 BST", count=2)
    assertContains(host_client.get(url), "Every Wednesday at 20:00")
    host_client.post(f"{url}pause/")
    assertContains(host_client.get(url), "It is paused")
    host_client.post(f"{url}end/")
    assert not Schedule.objects.exists()


def test_two_versions_can_be_compared_from_the_form(host_client, bubblewrap):
    upload("mine")
    upload("mine")
    versions = {"bot_names": "mine", "older_bots": "mine@1", "deals": 24, "seed": 1}
    url = host_client.post(NEW, FORM | versions).url
    play_everything()
    assertContains(host_client.get(url), "mine@2 v mine@1")
    assertContains(host_client.get(url), "Too close to call against mine@")
