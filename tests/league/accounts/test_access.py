import pytest
from django.test import Client
from django.urls import reverse
from pytest_django.asserts import assertContains, assertNotContains

from league.accounts import invitations
from league.leagues import services as leagues
from league.models import Account, Invitation, League
from league.nights import services as nights
from tests.league.helpers import lose, open_night

pytestmark = pytest.mark.django_db

NEW_ACCOUNT = {"username": "new", "password1": "a long phrase", "password2": "a long phrase"}


@pytest.fixture
def night(family):
    night = open_night(family, "ABCD", "EFG")
    lose(night, family, "A")
    return night


def logged_in(name, **flags):
    client = Client()
    client.force_login(Account.objects.create_user(name, **flags))
    return client


@pytest.mark.postgres
def test_replacing_the_viewers_link_shuts_out_those_who_used_the_old_one(league, client):
    old = reverse("viewer", args=[league.viewer_token])
    assert client.get(old, follow=True).status_code == 200
    leagues.replace_viewer_link(league=league)
    assert client.get(old).status_code == client.get(league.get_absolute_url()).status_code == 404


def test_a_tables_link_can_be_replaced(night, client, host_client):
    old = night.tables.first().get_absolute_url()
    host_client.post(reverse("replace-table-link", args=[night.league.slug, night.pk, 1]))
    assert client.get(old).status_code == client.post(f"{old}reports/").status_code == 404
    assertContains(client.get(night.tables.first().get_absolute_url()), "Who lost?")


def test_a_tables_link_reaches_no_other_table(night, client):
    first, second = night.tables.all()
    assertNotContains(client.get(second.get_absolute_url()), first.token)
    assert client.post(reverse("undo", args=[second.token, 1])).status_code == 404


def test_a_tables_link_changes_nothing_once_the_night_is_closed(night, client, family):
    nights.close(night=night)
    table = night.tables.first()
    assertNotContains(client.get(table.get_absolute_url()), "Who lost?")
    response = client.post(reverse("order", args=[table.token, 1]), {"place_1": family["B"].pk})
    assertContains(response, "This night is closed")


def test_the_operator_runs_every_league(night):
    operator = logged_in("operator", is_superuser=True)
    assertContains(operator.get(night.get_absolute_url()), "who lost?")


@pytest.mark.postgres
def test_the_set_up_link_creates_the_operator_once(client):
    link = invitations.set_up_invitation().get_absolute_url()
    assert invitations.set_up_invitation().get_absolute_url() == link
    assertContains(client.post(link, NEW_ACCOUNT | {"password2": "?"}), "didn’t match")
    assert client.post(link, NEW_ACCOUNT).url == "/leagues/new/"
    assert Account.objects.get().is_superuser
    assert Client().get(link).status_code == 404
    assert invitations.set_up_invitation() is None


@pytest.mark.postgres
def test_an_invitation_makes_one_organiser_of_that_league_only(league, client):
    link = invitations.invite(league=league).get_absolute_url()
    assert client.post(link, NEW_ACCOUNT).url == league.get_absolute_url()
    assert not league.organisers.get(username="new").is_superuser
    assert logged_in("second").post(link).status_code == 404


def test_an_invitation_works_for_an_existing_account_and_expires(league):
    client = logged_in("cousin")
    stale = invitations.invite(league=league)
    Invitation.objects.update(expires_at=stale.expires_at - invitations.INVITATION_LASTS)
    assert client.post(stale.get_absolute_url()).status_code == 404
    client.post(invitations.invite(league=league).get_absolute_url())
    assert league.organisers.count() == 2


@pytest.mark.postgres
def test_any_organiser_can_delete_the_demo(host_client):
    League.objects.create(name="Demo", slug="demo", is_demo=True, is_public=True)
    host_client.post("/leagues/demo/delete/")
    assert not League.objects.exists()
