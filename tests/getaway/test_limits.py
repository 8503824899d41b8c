import logging
import time

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from pytest_django.asserts import assertContains

from getaway.logs import RedactingFormatter
from getaway.middleware import COSTLY_DOWNLOADS
from league.accounts import tokens
from league.common import rate_limit_counters, throttling
from league.leagues import services as leagues
from league.models import Account, League
from league.models.fields import new_token
from tests import world
from tests.league.helpers import open_night

pytestmark = pytest.mark.django_db


def log_in(password, name="anu", address="192.0.2.1"):
    return Client(REMOTE_ADDR=address).post("/login/", {"username": name, "password": password})


@pytest.fixture
def anu():
    return Account.objects.create_user("anu", password="right")


@pytest.mark.slow
def test_guessing_a_password_is_stopped_without_locking_anyone_else_out(anu):
    Account.objects.create_user("ravi", password="right")
    assert [log_in("wrong").status_code for _ in range(11)] == [200] * 10 + [429]
    assertContains(log_in("right"), "Try again in 15 minutes", status_code=429)
    assert log_in("right", name="ravi").status_code == 302
    assert log_in("right", address="192.0.2.2").status_code == 302


@pytest.mark.slow
def test_logging_in_forgives_earlier_slips(anu):
    for _ in range(2):
        assert [log_in(each).status_code for each in ["wrong"] * 8 + ["right"]][-1] == 302


def test_trying_many_names_or_many_addresses_of_one_network_is_stopped_too(monkeypatch):
    monkeypatch.setattr(throttling, "LOG_INS", throttling.Limit(3, minutes=15))
    answers = [log_in("x", f"name{n}", f"2001:db8::{n:x}").status_code for n in range(4)]
    assert answers == [200] * 3 + [429]


@pytest.mark.parametrize(
    ("limit", "method", "path"),
    [
        ("WRITES", "POST", "/language/"),
        ("WRITES", "POST", "/api/v1/leagues/"),
        ("DOWNLOADS", "GET", "/leagues/family/standings.csv"),
        ("DOWNLOADS", "GET", "/api/v1/leagues/family/file/"),
    ],
)
def test_too_many_changes_or_downloads_from_one_address_are_told_to_wait(
    league, host_client, monkeypatch, limit, method, path
):
    def send(**address):
        return host_client.generic(method, path, **address)

    monkeypatch.setattr(throttling, limit, throttling.Limit(2, minutes=60))
    *allowed, refused = (send() for _ in range(3))
    assert 429 not in [each.status_code for each in allowed]
    assertContains(refused, "Too many requests", status_code=429)
    assert ("json" in refused["Content-Type"]) == ("api" in path)
    assert 0 < int(refused["Retry-After"]) <= 3600
    assert send(REMOTE_ADDR="192.0.2.9").status_code != 429

    once_it_has_waited = time.time() + int(refused["Retry-After"])
    monkeypatch.setattr(time, "time", lambda: once_it_has_waited)
    assert send().status_code != 429


def test_reads_are_not_counted(league, host_client, monkeypatch):
    counted = []
    monkeypatch.setattr(rate_limit_counters, "add", lambda *arguments: counted.append(arguments))
    assert host_client.get("/leagues/family/").status_code == 200
    assert host_client.get("/api/v1/leagues/").status_code == 200
    assert counted == []


def test_every_costly_download_is_a_route():
    assert {name for name, _ in world.routes()} >= COSTLY_DOWNLOADS


def test_a_large_request_is_refused_unless_it_is_an_import(host_client, league):
    large = {"name": "x" * 1_000_001}
    assertContains(host_client.post("/leagues/new/", large), "The limit is 1 MB", status_code=413)
    answer = host_client.post("/api/v1/leagues/", large, "application/json")
    assert (answer.status_code, answer.json()["errors"][0]["field"]) == (413, None)
    file = SimpleUploadedFile("a.csv", b"x" * 2_000_000)
    assert host_client.post("/leagues/family/imports/", {"file": file}).status_code == 302


def test_an_organiser_can_have_only_so_many_leagues(host_client, league, monkeypatch):
    monkeypatch.setattr(leagues, "MAX_LEAGUES_AN_ORGANISER", 1)
    form = {"name": "Two", "time_zone": "UTC", "loser_word": "a", "thulla_word": "b"}
    assertContains(host_client.post("/leagues/new/", form), "can have 1 leagues")
    assert League.objects.count() == 1


@pytest.mark.slow
def test_an_error_on_a_secret_page_is_logged_without_its_link(family, client, monkeypatch, caplog):
    table = open_night(family, "ABC").tables.get()
    monkeypatch.setattr("league.live.button_pads.pad_for", lambda *args, **options: 1 / 0)
    client.raise_request_exception = False
    assert client.get(table.get_absolute_url()).status_code == 500
    (line,) = map(RedactingFormatter().format, caplog.records)
    assert "ERROR Internal Server Error: /t/…/" in line
    assert table.token not in line


def test_no_kind_of_secret_reaches_a_log(host):
    link, api_token = new_token(), tokens.create(account=host, name="script")
    for text in [
        *(f"/{kind}/{link}/" for kind in ("t", "v", "tv", "me", "join")),
        f"/login/?next=%2Fjoin%2F{link}%2F",
        f"Bearer {api_token}",
        f"redis://:{link}@redis",
        f"postgresql://getaway:{link}@postgres/getaway",
    ]:
        line = RedactingFormatter().format(logging.makeLogRecord({"msg": text}))
        assert link not in line
        assert api_token[-10:] not in line
