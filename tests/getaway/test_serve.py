import os
import signal
import sys
from types import SimpleNamespace

import ifaddr
import psutil
import pytest
import segno

from getaway import network
from getaway.management.commands import serve
from tests.site import Site, descendants, is_running, wait_until

A_CLOSED_NIGHT = """
from league.players import services as players
from tests.league.helpers import new_league, played_night
from league.common.names import parse_names
league = new_league("Family", organiser=Account.objects.create_user("host"))
added = players.add(league=league, names=parse_names("A, B, C")).new
played_night({each.name: each for each in added}, "ABC", "A", date=league.tonight())
"""


@pytest.mark.slow
def test_a_new_site_answers_while_it_compiles_and_its_compilers_end_with_it(tmp_path):
    with Site(tmp_path, NUMBA_CACHE_DIR=str(tmp_path / "compiled")) as site:
        server = site.serve("--workers", 0, "--processes", 1)
        assert "Create my account" in site.get(site.set_up_link.removeprefix(site.address))
        assert "Compiling the engine" in server.log.read_text()
        compilers = descendants(server.pid)
        assert compilers
    wait_until(lambda: not any(map(is_running, compilers)), "the compilers to end")


@pytest.mark.slow
def test_the_secret_key_is_made_once_and_kept_private(site):
    code = "from django.conf import settings; print(settings.SECRET_KEY)"
    keys = {site.python(code) for _ in range(2)}
    assert keys == {(site.data / "secret-key").read_text()}
    assert (site.data / "secret-key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.slow
def test_workers_give_way_to_pages_and_nothing_outlasts_serve_however_it_stops(site, how):
    server = site.serve("--workers", 2, "--processes", 2)
    site.json("tournament", "random", "steady", "--table-size", 4, "--deals", 6, "--wait")
    site.json("tournament", "random", "steady", "--table-size", 4, "--deals", 50_000_000)
    children = descendants(server.pid)
    assert len(children) >= 3
    # Linux compares priorities only within a session.
    ((name,),) = site.query("SELECT name FROM games_worker")
    worker = int(name.partition("@")[0])
    assert os.getpriority(os.PRIO_PROCESS, worker) > os.getpriority(os.PRIO_PROCESS, server.pid)
    assert os.getsid(worker) == os.getsid(server.pid)

    server.send_signal(how)
    assert server.wait(60) == (-how if how == signal.SIGKILL else 0)
    wait_until(lambda: not any(map(is_running, children)), "the workers to end")
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
def test_closing_the_terminal_backs_up_a_night_that_has_just_closed(site):
    server = site.serve("--workers", 0, "--processes", 1)
    site.python(A_CLOSED_NIGHT)
    server.send_signal(signal.SIGHUP)
    assert server.wait(60) == 0
    assert list((site.data / "backups").glob("*night-closed*"))


@pytest.mark.parametrize(
    ("home", "others"),
    [
        ("192.168.1.20", {"lo": "127.0.0.1", "eth1": "172.17.0.1", "eth2": "169.254.1.1"}),
        ("192.168.1.20", {"VirtualBox Host-Only Ethernet Adapter": "192.168.56.1"}),
        ("10.0.0.23", {"vboxnet0": "192.168.56.1", "bridge100": "192.168.64.1"}),
        ("172.20.10.3", {"utun4": "10.8.0.2", "WireGuard Tunnel": "10.2.0.2"}),
    ],
)
def test_the_home_network_is_preferred_to_a_virtual_one(monkeypatch, home, others):
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(address, 24, name)])
        for name, address in (others | {"en0": home}).items()
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    assert network.lan_address() == home


def test_an_unplugged_adapters_address_is_not_used(monkeypatch):
    adapters = [
        ifaddr.Adapter("{1}", "Realtek PCIe", [ifaddr.IP("192.168.1.9", 24, "Ethernet")]),
        ifaddr.Adapter("{2}", "Intel Wireless", [ifaddr.IP("10.0.0.23", 24, "Wi-Fi")]),
    ]
    states = {"Ethernet": SimpleNamespace(isup=False), "Wi-Fi": SimpleNamespace(isup=True)}
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert network.lan_address() == "10.0.0.23"
    states["Wi-Fi"].isup = False
    assert network.lan_address() is None


@pytest.mark.slow
def test_with_lan_the_printed_links_carry_the_home_networks_address(site):
    site.serve("--lan", "--workers", 0)
    address = network.lan_address() or "127.0.0.1"
    assert site.set_up_link.startswith(f"http://{address}:{site.port}/join/")
    assert '"database": "ok"' in site.get("/healthz")
    assert site.request("GET", "/", headers={"Host": "getaway.local"}).ok


@pytest.mark.parametrize(
    ("address", "is_a_terminal", "has_a_code"),
    [("http://cards.lan", True, True), ("http://cards.lan", False, False), ("", True, False)],
)
def test_a_terminal_shows_a_code_for_an_address_that_phones_can_open(
    settings, capsys, monkeypatch, address, is_a_terminal, has_a_code
):
    segno.make_qr("http://cards.lan/").terminal(compact=True, border=2)
    code = capsys.readouterr().out
    settings.SITE_URL = address
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_a_terminal)
    serve.Command()._announce(8000, {})
    assert (code in capsys.readouterr().out) == has_a_code
