"""`serve` as a real process, behind the stand-in for Tailscale."""

import re
import signal
import socket
from contextlib import suppress

import psutil
import pytest
import requests

from tests.site import PATIENCE, descendants, is_running, send, wait_until

pytestmark = pytest.mark.slow

HOME = "cards.lan"
PASSWORD = "a long password"
SET_UP = f"""
from tests.league.helpers import new_league
new_league("Family", Account.objects.create_superuser("operator", password="{PASSWORD}"))
"""


class Browser(requests.Session):
    """Connects to loopback, under the host name that a real browser would have looked up."""

    def __init__(self, scheme, name, port, verify=True):
        super().__init__()
        self.trust_env, self.verify, self.base = False, verify, f"{scheme}://127.0.0.1:{port}"
        self.headers.update({"Host": f"{name}:{port}", "Origin": f"{scheme}://{name}:{port}"})

    def open(self, path, **headers):
        return self.get(self.base + path, headers=headers, timeout=PATIENCE)

    def submit(self, path, headers=None, **form):
        page = self.open("/login/").text
        form["csrfmiddlewaretoken"] = re.search(r'csrfmiddlewaretoken" value="(\w+)', page)[1]
        return self.post(self.base + path, form, headers=headers, allow_redirects=False)

    def log_in(self, password=PASSWORD, **headers):
        return self.submit("/login/", headers, username="operator", password=password)


@pytest.fixture
def site(site, tailscale):
    site.environment |= tailscale.environment | {"GETAWAY_URL": f"http://{HOME}:{site.port}"}
    site.python(SET_UP)
    return site


@pytest.fixture
def at_home(site):
    with Browser("http", HOME, site.port) as browser:
        yield browser


@pytest.fixture
def abroad(tailscale):
    name, certificate = tailscale.state["name"], str(tailscale.certificate)
    with Browser("https", name, tailscale.port, certificate) as browser:
        yield browser


def open_tunnel(operator):
    operator.log_in()
    operator.submit("/abroad/on/")
    wait_until(
        lambda: "Family abroad can now open the site" in operator.open("/abroad/").text,
        "the tunnel",
    )


def is_open(tailscale):
    with socket.socket() as connection:
        return connection.connect_ex(("127.0.0.1", tailscale.port)) == 0


def funnels_of(server):
    funnels = []
    for pid in descendants(server.pid):
        with suppress(psutil.NoSuchProcess):  # such as a `tailscale status` that has just ended
            if "funnel" in (process := psutil.Process(pid)).cmdline():
                funnels.append(process)
    return funnels


def test_home_and_abroad_share_one_site_and_neither_is_mistaken_for_the_other(
    site, tailscale, at_home, abroad
):
    site.hash_passwords_quickly()
    server = site.serve("--workers", 0, "--processes", 2)
    at_home.log_in()
    assert "Nothing is open to the internet now" in at_home.open("/abroad/").text
    assert not tailscale.calls.exists()
    open_tunnel(at_home)

    # Links carry the public address, wherever they are made. Cookies suit each scheme.
    logged_in = abroad.log_in()
    assert logged_in.headers["Location"] == "/"
    assert {cookie.secure for cookie in abroad.cookies} == {True}
    assert {cookie.secure for cookie in at_home.cookies} == {False}
    for browser in (at_home, abroad):
        assert f'value="{tailscale.address}/v/' in browser.open("/leagues/family/sharing/").text
        assert browser.submit("/play/bots/").status_code == 302
    assert abroad.submit("/play/bots/", {"Origin": "https://other.test"}).status_code == 403

    # Coming from loopback, or claiming to be at home, gains a stranger nothing.
    abroad.cookies.clear()
    claims = {"X-Forwarded-For": "127.0.0.1", "X-Forwarded-Proto": "http"}
    assert abroad.submit("/play/bots/", claims).status_code == 403
    assert abroad.open("/leagues/family/").status_code == 404
    for host in ("localhost", at_home.headers["Host"]):
        assert abroad.open("/", Host=host).status_code == 503

    # Each visitor abroad has limits of their own, and nobody at home can choose an address.
    assert [abroad.log_in("wrong").status_code for _ in range(11)] == [200] * 10 + [429]
    tailscale.set(visitor="2001:db8::1")
    assert abroad.log_in().status_code == 302
    forged = {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}
    answer = at_home.log_in(**forged, **{"Tailscale-Funnel-Request": "?1"})
    assert (answer.status_code, "Secure" in answer.headers["Set-Cookie"]) == (302, False)

    target = funnels_of(server)[0].cmdline()[-1]
    at_home.submit("/abroad/off/")
    as_tailscale = {"Host": tailscale.host, **forged}
    assert at_home.get(target, headers=as_tailscale).status_code == 503
    wait_until(lambda: not is_open(tailscale), "the tunnel to close")
    assert f'value="http://{HOME}:' in at_home.open("/leagues/family/sharing/").text


def test_the_tunnel_lasts_exactly_as_long_as_serve(site, tailscale, at_home, abroad):
    def serve_again():
        server = site.serve("--workers", 0)
        assert f"Its address on the internet is {tailscale.address}/" in server.log.read_text()
        wait_until(lambda: funnels_of(server) and is_open(tailscale) and answers(), "the tunnel")
        return server

    def answers():
        try:
            return abroad.open("/healthz").ok
        except requests.ConnectionError:
            return False

    server = site.serve("--workers", 0)
    open_tunnel(at_home)
    for stop in (signal.SIGTERM, signal.SIGKILL):
        processes = descendants(server.pid)
        server.send_signal(stop)
        server.wait(PATIENCE)
        wait_until(lambda: not any(map(is_running, processes)), "its processes to end")  # noqa: B023
        assert not is_open(tailscale)
        server = serve_again()

    # With the watchdog killed too, the tunnel leads nowhere, and the next start replaces it.
    leftovers = [each.pid for each in funnels_of(server)]
    server.send_signal(signal.SIGSTOP)
    send(signal.SIGKILL, [*(set(descendants(server.pid)) - set(leftovers)), server.pid])
    server.wait(PATIENCE)
    assert is_open(tailscale)
    assert not answers()
    serve_again()
    assert not any(map(is_running, leftovers))


def test_the_page_names_each_problem_until_it_is_mended(site, tailscale, at_home):
    def page_after_checking():
        at_home.submit("/abroad/on/")
        wait_until(lambda: "is checking" not in at_home.open("/abroad/").text, "the check")
        return at_home.open("/abroad/").text

    def links_are_public():
        page = at_home.open("/leagues/family/sharing/").text
        is_public = f'value="{tailscale.address}/v/' in page
        assert ("cannot be reached from the internet" in page) != is_public
        return is_public

    def has_announced_its_address():
        return f"{tailscale.address}/" in (site.data / "tunnel.log").read_text()

    server = site.serve("--workers", 0)
    at_home.log_in()
    hidden = tailscale.program.rename(tailscale.folder / "hidden")
    assert "Tailscale is not installed" in page_after_checking()
    hidden.rename(tailscale.program)
    denied = "sending serve config: Access denied: serve config denied"
    for trouble, words in [
        ({"backend": ""}, "Tailscale is not running"),
        ({"backend": "Stopped"}, "Tailscale is not running"),
        ({"backend": "NeedsLogin"}, "Tailscale is not logged in"),
        ({"backend": "NeedsMachineAuth"}, "has not approved this computer"),
        ({"funnel_error": denied}, "sudo tailscale set --operator=$USER"),
        ({"funnel_error": "foreground already exists under this port"}, "Port 443"),
        (
            {"funnel_error": 'Funnel not available; "funnel" node attribute not set.'},
            "not approved",
        ),
        ({"funnel_error": "<b>odd</b>"}, "The message was: <code>&lt;b&gt;odd"),
        ({"is_approved": False}, 'href="https://login.tailscale.com/f/funnel?node=nTEST"'),
        ({"dns": "unreachable"}, "cannot look the address up"),
        ({"dns": "unknown"}, "The internet does not know the address yet"),
        ({"has_broken_relay": True}, "The answer was 502"),
    ]:
        was_waiting_for_approval = not tailscale.state["is_approved"]
        tailscale.mend(**trouble)
        if was_waiting_for_approval:
            wait_until(has_announced_its_address, "the Funnel to notice its approval")
        assert words in page_after_checking()
        assert not links_are_public()
    assert "Family abroad: Tailscale is not logged in." in server.log.read_text()

    tailscale.mend(buffers=True)
    assert "Live updates do not pass through" in page_after_checking()
    assert links_are_public()
    tailscale.set(buffers=False, name="desktop.tailnet.test")
    assert page_after_checking().count("✓ done") == 5
    assert links_are_public()

    # A Funnel that ends by itself is started again, with nobody asking.
    ended = [each.pid for each in funnels_of(server)]
    send(signal.SIGKILL, ended)
    wait_until(lambda: not any(map(is_running, ended)) and is_open(tailscale), "a new Funnel")
