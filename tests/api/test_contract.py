"""What holds for the whole API: its schema, its lists, its tokens and its docs."""

import json
import re
import shutil
import subprocess
from io import StringIO
from urllib.parse import urlencode

import pytest
import schemathesis
from django.core.management import call_command
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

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

EXAMPLES_AN_OPERATION = 25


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
    new_league("Another", organiser=world.host)
    new_season(league, name="B", starts_on=FRIDAY, ends_on=FRIDAY)
    merges.merge(source=family["B"], target=players.add(league=league, names=[Name("Z")]).new[0])
    imports.keep_draft(league=league, file_name="more.csv", content=b"", by=world.host)
    invitations.invite(league=league)
    league.organisers.add(Account.objects.create_user("second"))
    upload("another")
    schedules.create(plan(), repeat="daily")
    tournament(deals=6)
    play_everything()
    kept = world.tournament.replays.first()
    kept.pk, kept.number = None, 99
    kept.save()


@pytest.mark.django_db
@pytest.mark.slow
def test_a_longer_list_takes_no_more_queries(monkeypatch):
    monkeypatch.setattr(ladder, "DEALS", 40)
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
def test_lists_are_paged_and_filtered():
    world = worlds.build()
    lose(world.night, world.family, "EFE")
    api, path = Script(world.api_token), f"leagues/{world.league.slug}/deals/"
    page = api(f"GET {path}?page_size=3&page=2")
    assert (page["count"], len(page["results"]), page["next"]) == (4, 1, None)
    e = world.family["E"].pk
    queries = [f"player={e}", f"loser={e}", "table=1", "since=2027-01-01", "night=1e30"]
    assert [api(f"GET {path}?{query}")["count"] for query in queries] == [3, 2, 1, 0, 0]


def operations():
    written = SchemaGenerator().get_schema(public=True)
    schema = schemathesis.openapi.from_dict(json.loads(json.dumps(written)))
    return [result.ok() for result in schema.get_all_operations()]


@pytest.mark.django_db
@pytest.mark.parametrize("operation", operations(), ids=lambda operation: operation.label)
def test_schemathesis_finds_no_server_error_and_no_answer_against_the_schema(operation):
    world = worlds.build()
    client = Script(world.api_token).client
    # Made-up addresses would all be 404, so the address is a real one.
    match = resolve(
        re.sub(
            "{.*?}",
            "1",
            operation.path.replace("{uuid}", "0" * 32).replace(
                "reports/{id}", f"reports/{'0' * 32}"
            ),
        )
    )
    path = reverse(
        match.view_name, kwargs=worlds.arguments_for(world, match.view_name, match.kwargs)
    )
    real_ids = {
        "night": world.night.pk,
        "loser": world.family["A"].pk,
        "bots": ["random", "steady"],
    }
    cases = st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode])

    @seed(1)
    @settings(
        max_examples=EXAMPLES_AN_OPERATION,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.booleans())
    def check(case, has_real_ids):
        sent = case.as_transport_kwargs(base_url="http://testserver")
        body = sent.get("json")
        if has_real_ids and isinstance(body, dict):
            body = {key: real_ids.get(key, value) for key, value in body.items()}
        with transaction.atomic():
            response = client.generic(
                operation.method.upper(),
                path,
                json.dumps(body),
                "application/json",
                QUERY_STRING=urlencode(sent.get("params") or {}, doseq=True, errors="replace"),
            )
            transaction.set_rollback(True)
        assert response.status_code < 500
        headers = {name.lower(): [value] for name, value in response.items()}
        answer = schemathesis.Response(
            response.status_code, headers, response.content, None, 0, False
        )
        operation.validate_response(answer, case=case)

    check()


def test_the_examples_in_the_docs_run(either_site):
    if not (shutil.which("curl") and shutil.which("jq")):
        pytest.skip("Install curl and jq.")
    either_site.serve()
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
