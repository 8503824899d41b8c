"""The operator's page and the sharing of links, given what `serve` has stored."""

import re
import sys

import pytest
from django.test import Client

from getaway.tunnel import manager, tailscale
from league.common import public_address
from league.common.public_address import TunnelStatus
from league.models import Account

pytestmark = pytest.mark.django_db

ADDRESS = "https://laptop.tailnet.test"


@pytest.fixture(autouse=True)
def under_serve(settings, tmp_path):
    settings.DATA_FOLDER, settings.TUNNEL_PORT = tmp_path, 1234


@pytest.fixture
def operator():
    client = Client()
    client.force_login(Account.objects.create_superuser("operator"))
    return client


@pytest.fixture
def working():
    public_address.choose(wants_tunnel=True)
    public_address.store_status(TunnelStatus(ADDRESS, is_reachable=True))


def test_only_the_operator_is_offered_the_page(operator, host_client):
    assert 'href="/abroad/"' in operator.get("/").text
    assert 'href="/abroad/"' not in host_client.get("/").text


def test_the_open_page_is_replaced_only_when_something_has_changed(operator, working):
    poll = re.search(r'data-poll="(.+?)"', operator.get("/abroad/").text)[1]
    assert operator.get(poll).status_code == 204
    public_address.store_status(TunnelStatus(ADDRESS, problem="no_answer"))
    assert "The address does not answer" in operator.get(poll).text
    assert "See what is wrong" in operator.get("/").text


def test_a_site_that_serve_did_not_start_ignores_what_serve_stored(operator, working, settings):
    settings.TUNNEL_PORT = 0
    assert public_address.for_links() == ""
    assert "only when the site is started with" in operator.get("/abroad/").text
    public_address.choose(wants_tunnel=False)
    operator.post("/abroad/on/")
    assert not public_address.choices().wants_tunnel


def test_a_site_with_https_of_its_own_gets_no_tunnel(operator, settings):
    settings.IS_HTTPS, settings.SITE_URL = True, "https://cards.example.org"
    with manager.running() as listener:
        assert listener is None
    assert "has a secure address already" in operator.get("/abroad/").text


def test_a_second_serve_leaves_the_tunnel_to_the_first():
    with manager.data_folder.lock("tunnel"), manager.running() as listener:
        assert listener is None


def test_closing_from_abroad_warns_that_the_page_will_be_lost(operator, working):
    assert "lose this page" in operator.get("/abroad/off/", secure=True).text
    assert "lose this page" not in operator.get("/abroad/off/").text
    assert public_address.for_links() == ADDRESS


def test_a_damaged_file_opens_nothing(working, tmp_path):
    (tmp_path / "tunnel-choices.json").write_text('{"wants_tunnel": tr')
    assert public_address.status() is None


def test_the_api_gives_public_links_too(host_client, working):
    room = host_client.post("/api/v1/rooms/", {"seats": 3}, "application/json").json()
    assert room["link"] == f"{ADDRESS}/play/{room['code']}/"


def test_a_failed_check_changes_nothing_for_a_visitor_who_got_through(
    host_client, league, settings
):
    settings.SITE_URL, settings.ALLOWED_HOSTS = "http://cards.lan", ["*"]
    public_address.choose(wants_tunnel=True)
    public_address.store_status(TunnelStatus(ADDRESS, problem="no_internet"))
    host = {"Host": "laptop.tailnet.test"}
    page = host_client.get(f"/leagues/{league.slug}/sharing/", secure=True, headers=host).text
    assert f'value="{ADDRESS}/v/' in page
    assert "cannot be reached" not in page


def test_tailscale_is_found_where_its_installer_for_windows_puts_it(monkeypatch, tmp_path):
    program = tmp_path / "Tailscale/tailscale.exe"
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setenv("PROGRAMFILES", str(tmp_path))
    monkeypatch.setattr(tailscale.shutil, "which", lambda name: name == str(program) and name)
    assert tailscale.program() == str(program)


def test_the_operator_is_told_beforehand_who_will_learn_the_name(operator, settings):
    settings.PUBLIC_DNS_URL = "https://resolver.test/resolve"
    assert "to the look-up service resolver.test" in operator.get("/abroad/").text


def test_the_joining_link_says_when_it_works_only_at_home(host_client, league, settings):
    settings.SITE_URL, warning = "http://cards.lan", "works only on your Wi-Fi"
    assert warning in host_client.get("/leagues/family/sharing/").text
    public_address.choose(wants_tunnel=True)
    public_address.store_status(TunnelStatus(ADDRESS, is_reachable=True))
    assert warning not in host_client.get("/leagues/family/sharing/").text
