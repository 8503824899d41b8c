import logging

import pytest
from django.templatetags.static import static
from django.test import Client

from getaway.logs import RedactingFormatter
from league.leagues import services as leagues
from league.players import links
from tests.league.helpers import FRIDAY, edit_league, new_league, new_season
from tests.league.sharing.helpers import closed_night, link, message, preview, soup


@pytest.fixture
def night(family):
    return closed_night(family)


def holder_of(address):
    client = Client()
    client.get(address)
    return client


def test_a_link_opens_what_the_sender_saw_and_then_the_league(league, family, night):
    season = new_season(league, "Winter", FRIDAY, FRIDAY)
    page = f"{family['A'].get_absolute_url()}?season={season.pk}&size=3"
    sent = holder_of(f"/v/{league.viewer_token}/").get(f"{page}&page=2&utm=x&night=")
    assert link(sent) == f"{page}&viewer={league.viewer_token}"
    cousin = Client()
    assert cousin.get(page).status_code == 404
    assert message(cousin.get(link(sent))) == message(sent)
    assert cousin.get("/leagues/family/nights/").status_code == 200


@pytest.mark.slow
def test_a_players_link_carries_neither_their_rights_nor_the_viewers_token(league, family, night):
    anu = family["A"]
    sent = link(holder_of(anu.personal_link()).get(night.get_absolute_url()))
    cousin = Client()
    pages = [cousin.get(each) for each in (sent, "/leagues/family/", "/leagues/family/nights/")]
    assert [each.status_code for each in pages] == [200] * 3
    told = sent + "".join(each.text for each in pages)
    secrets = anu.token, league.viewer_token, night.tables.get().token
    assert [each for each in secrets if each in told] == []
    assert (link(pages[0]), soup(pages[1]).select("tr.me")) == (sent, [])


@pytest.mark.parametrize("replaced", ["their own", "the viewers’"])
def test_a_players_link_ends_with_either_token(league, family, night, replaced):
    sent = link(holder_of(family["A"].personal_link()).get("/leagues/family/"))
    cousin = holder_of(sent)
    if replaced == "their own":
        links.replace(player=family["A"])
    else:
        leagues.replace_viewer_link(league=league)
    assert [cousin.get(each).status_code for each in (sent, "/leagues/family/")] == [404, 404]


def test_a_wrong_pass_or_another_leagues_opens_nothing(league, family, night, client):
    other = new_league("Other")
    own = link(holder_of(family["A"].personal_link()).get("/leagues/family/")).split("=")[1]
    wrong = [other.viewer_token, family["A"].token, f"{family['A'].pk}-{own.split('-')[1]}"]
    for given in [*wrong, "9" * 40 + "-" + "a" * 20, "٣-" + "a" * 20, "é\0"]:
        assert client.get("/leagues/family/", {"viewer": given}).status_code == 404
    assert client.get(other.get_absolute_url(), {"viewer": own}).status_code == 404


def test_a_tables_phone_sends_the_night_with_no_link(night, client):
    lines = message(client.get(night.tables.get().get_absolute_url()))
    assert (lines[1], lines[-1]) == ("Best of the night: Chandra", "🥄 The night’s loser: Anu")


def test_a_public_leagues_link_needs_no_token(league, night, host_client):
    edit_league(league, is_public=True)
    assert link(host_client.get(night.get_absolute_url())) == night.get_absolute_url()


def test_a_preview_needs_no_cookie_and_tells_nothing_without_the_token(league, night, host_client):
    sent = link(host_client.get(night.get_absolute_url()))
    assert preview(Client().get(sent)) == {
        "site_name": "Getaway",
        "image": f"http://testserver{static('getaway/icon-512.png')}",
        "title": "Family: Friday 16 January 2026",
        "description": "Best of the night: Chandra",
    }
    after_the_viewers_link = Client().get(f"/v/{league.viewer_token}/").url
    assert preview(Client().get(after_the_viewers_link))["title"] == "Family: Standings"
    refused = Client().get(night.get_absolute_url())
    assert (refused.status_code, set(preview(refused))) == (404, {"site_name", "image"})


def test_the_log_leaves_a_pass_out():
    line = "/leagues/family/?size=3&viewer=abc /login/?next=/leagues/%3Fviewer%3Dabc"
    assert "abc" not in RedactingFormatter().format(logging.makeLogRecord({"msg": line}))
