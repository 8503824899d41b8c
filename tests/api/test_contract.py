"""What holds for the whole API: its schema, its lists, its tokens and its docs."""

import re
import shutil
import subprocess
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from games.bots import ladder
from games.tournaments.schedules import services as schedules
from league.accounts import invitations
from league.common.names import Name, parse_names
from league.imports import services as imports
from league.models import Account, Token
from league.nights.attendance import services as attendance
from league.nights.rounds import services as rounds
from league.nights.wishes import services as wishes
from league.players import services as players
from league.players.merges import services as merges
from league.results import corrections
from tests import world as worlds
from tests.api.conftest import Script
from tests.games.competitions.helpers import enter, new_competition
from tests.games.helpers import plan, play_everything, tournament, upload
from tests.league.helpers import (
    FRIDAY,
    Phone,
    lose,
    new_league,
    new_night,
    new_season,
)
from tests.site import PATIENCE, ROOT


@pytest.mark.slow
def test_the_schema_is_valid_and_has_no_warnings():
    written = StringIO()
    call_command("spectacular", "--validate", "--fail-on-warn", stdout=written)
    assert "/api/v1/leagues/{slug}/deals/" in written.getvalue()


def test_a_token_is_shown_once_stored_hashed_and_revoked(host_client):
    secret = host_client.post("/tokens/", {"name": "Script"}).context["secret"]
    assert secret not in host_client.get("/tokens/").text
    assert secret[-20:] not in str(list(Token.objects.values()))
    api = Script(secret)
    api("POST leagues/", {"name": "Ours"})
    assert "last used on" in host_client.get("/tokens/").text
    host_client.post(f"/tokens/{Token.objects.get().pk}/revoke/")
    assert "revoked" in api.refused("GET leagues/")[1]


def add_more_of_everything(world):
    league, night, family = world.league, world.night, world.family
    rounds.propose(night=night)
    lose(night, family, "EFG")
    corrections.correct(deal=world.deal, loser=family["C"], by=world.host)
    Phone(night, table=2).tap("E")
    attendance.arrive(
        night=night, players=players.add(league=league, names=parse_names("X, Y")).new
    )
    lose(night, family, "A")
    wishes.add(night=night, kind="apart", player=family["B"], other=family["F"])
    rounds.propose(night=night)
    night.tables.create(number=9)
    night.replies.create(player=family["C"], is_coming=True)
    new_night(league, date=FRIDAY)
    for _ in range(2):
        Client().post(league.joining_link(), {"player": family["D"].pk})
    new_league("Another", organiser=world.host)
    new_season(league, name="B", starts_on=FRIDAY, ends_on=FRIDAY)
    merges.merge(source=family["B"], target=players.add(league=league, names=[Name("Z")]).new[0])
    imports.keep_draft(league=league, file_name="more.csv", content=b"", by=world.host)
    invitations.invite(league=league)
    league.organisers.add(Account.objects.create_user("second"))
    upload("another")
    enter(world.competition, "Bilal")
    new_competition(world.host)
    world.competition.tournaments.update(status="finished")
    schedules.create(plan(), repeat="daily")
    tournament(deals=6)
    play_everything()
    kept = world.tournament.replays.first()
    kept.pk, kept.number = None, 99
    kept.save()


@pytest.mark.django_db
@pytest.mark.slow
def test_a_longer_list_takes_no_more_queries(monkeypatch):
    monkeypatch.setattr(ladder, "DEALS", 4)
    world = worlds.build()
    api = Script(world.api_token)
    lists = [
        reverse(route, kwargs=worlds.arguments_for(world, route, parameters))
        for route, parameters in worlds.routes()
        if re.match("api:(?!room).*-(list|standings|changes)", route)
    ]

    def count(path):
        api.client.get(path)  # whatever happens only once
        with CaptureQueriesContext(connection) as queries:
            return len(api.client.get(path).json()["results"]), len(queries)

    before = list(map(count, lists))
    add_more_of_everything(world)
    for path, (rows, queries) in zip(lists, before, strict=True):
        more_rows, more_queries = count(path)
        assert (more_rows > rows > 0, more_queries) == (True, queries), path


@pytest.mark.django_db
@pytest.mark.slow
@pytest.mark.postgres
def test_lists_are_paged_and_filtered():
    world = worlds.build()
    lose(world.night, world.family, "EFE")
    api, path = Script(world.api_token), f"leagues/{world.league.slug}/deals/"
    page = api(f"GET {path}?page_size=3&page=2")
    assert (page["count"], len(page["results"]), page["next"]) == (4, 1, None)
    e = world.family["E"].pk
    queries = [f"player={e}", f"loser={e}", "table=1", "since=2027-01-01", "night=1e30"]
    assert [api(f"GET {path}?{query}")["count"] for query in queries] == [3, 2, 1, 0, 0]


@pytest.mark.slow
def test_the_examples_in_the_docs_run(either_site):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("Install curl and jq.")
    either_site.serve_with_worker()
    script = "".join(re.findall("```sh\n(.*?)```", (ROOT / "docs/api.md").read_text(), re.DOTALL))
    given = {"SITE": either_site.address, "TOKEN": either_site.new_token(), "no_proxy": "*"}
    result = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", script],
        env=either_site.environment | given,
        cwd=either_site.folder,
        capture_output=True,
        text=True,
        timeout=PATIENCE,
    )
    assert result.returncode == 0, result.stdout[-500:] + result.stderr
    assert {"Ravi came last", "steady won", "3 played online"} <= set(result.stdout.splitlines())
    assert either_site.query("SELECT count(*) FROM league_deal") == [(1,)]
