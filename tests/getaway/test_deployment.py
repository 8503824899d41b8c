"""docker-compose.yml, with its commands run as processes on real Redis and PostgreSQL."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
import yaml
from django.db import connections

from getaway.serving.application import Application
from getaway.serving.server import _Server, usual_processes
from tests.site import ROOT, ForkedSite, Site, wait_until

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: service for name, service in SERVICES.items() if "build" in service}
KEY = "".join(f"{number:x}" for number in range(40))
MANUAL = (ROOT / "docs/deployment.md").read_text()
# The default of `keepalive` in its reverse proxy's HTTP transport.
CADDY_IDLE_SECONDS = 120
CONNECTIONS_BY_PART = """
SELECT application_name, count(*) FROM pg_stat_activity
WHERE datname = current_database() GROUP BY application_name
"""
HTTPS = {
    "GETAWAY_URL": "https://club.example",
    "GETAWAY_PROXY": "127.0.0.1",
    "GETAWAY_SECRET_KEY": KEY,
}


def test_the_services_are_checked_unprivileged_and_hold_no_secret():
    assert set(SERVICES) == {"postgres", "redis", "migrate", "site", "worker", "beat"}
    for name, service in SERVICES.items():
        assert ("healthcheck" in service) == (name != "migrate")
        assert ("ports" in service) == (name == "site")
        assert not {"privileged", "container_name"} & set(service)
        for setting, value in service["environment"].items():
            assert "${" in value or not re.search("PASSWORD|KEY|AUTH|_URL", setting)
    assert re.search(r"(?m)^USER [1-9]", (ROOT / "Dockerfile").read_text())


def documented_connections(part):
    return int(re.search(rf"\| {part}.* \| (\d+) \|", MANUAL)[1])


def test_postgresql_allows_the_connections_of_two_sites_and_all_the_rest(monkeypatch):
    threads, start_pool = [], ThreadPoolExecutor.__init__

    def count(pool, max_workers, *arguments, **options):
        threads.append(max_workers)
        start_pool(pool, max_workers, *arguments, **options)

    monkeypatch.setattr(ThreadPoolExecutor, "__init__", count)
    monkeypatch.setattr(connections["default"], "vendor", "postgresql")
    monkeypatch.setattr("os.cpu_count", lambda: 64)
    Application()
    process = sum(threads) + 1  # and the watcher
    site = usual_processes() * process + 1  # and the process that starts them
    assert [process, site] == [*map(documented_connections, ["a site's process", "a `site`"])]
    assert "--processes" not in OURS["site"]["command"]
    assert OURS["worker"]["command"][-2:] == ["--workers", "1"]

    total = (
        2 * site + 16 * documented_connections("a `worker`") + documented_connections("the clock")
    )
    (allowed,) = re.findall(r"max_connections=(\d+)", " ".join(SERVICES["postgres"]["command"]))
    assert f"can hold {total}," in MANUAL
    assert f"`max_connections={allowed}`" in MANUAL
    assert total * 4 / 3 <= int(allowed)


def test_the_site_keeps_an_idle_connection_for_longer_than_caddy_does():
    """Otherwise Caddy may send a POST just as the site hangs up, and it does not try again."""
    seconds = _Server(Application()).config.timeout_keep_alive
    assert seconds >= CADDY_IDLE_SECONDS + 5
    assert f"keeps an idle connection for {seconds} s" in MANUAL


def is_healthy(site, service):
    _, program, *arguments = OURS[service]["healthcheck"]["test"]
    if program == "getaway":
        return site.run(*arguments).returncode == 0
    command = [site.program[0], *(each.replace("8000", str(site.port)) for each in arguments)]
    return subprocess.run(command, env={}, capture_output=True).returncode == 0


@pytest.mark.slow
def test_the_services_together_finish_a_tournament(tmp_path, empty_servers):
    def machine(name):
        """With a data folder of its own: all that they share is the settings."""
        (tmp_path / name).mkdir()
        return ForkedSite(
            tmp_path / name, **empty_servers, GETAWAY_SECRET_KEY=KEY, GETAWAY_URL="http://localhost"
        )

    with machine("site") as site, machine("others") as others:
        assert site.run(*OURS["migrate"]["command"]).returncode == 0
        server = site.start(*OURS["site"]["command"], "--port", site.port)
        wait_until(lambda: is_healthy(site, "site"), "the site")
        down = {
            "status": "degraded",
            "database": "ok",
            "queue": "ok",
            "workers": "down",
            "clock": "down",
            "disk": "ok",
            "live_pages": "ok",
        }
        assert site.request("GET", "/healthz").json() == down
        assert "tournaments will wait" in site.get("/status/")
        assert not is_healthy(others, "worker")
        assert not is_healthy(others, "beat")

        parts = []
        for name in ("beat", "worker", "worker"):
            others.environment["PGAPPNAME"] = name
            parts.append(others.start(*OURS[name]["command"]))
        del others.environment["PGAPPNAME"]
        for name in ("beat", "worker"):
            wait_until(lambda name=name: is_healthy(others, name), name)
        assert "Everything is working" in site.get("/status/")
        link = site.run("invite").stdout.strip().removeprefix("http://localhost")
        assert "Create my account" in site.get(link)

        token, plan = (
            site.new_token(),
            {"bots": ["random", "steady"], "table_size": 4, "deals": 6000},
        )
        weekly = site.api(token, "POST schedules/", plan | {"repeat": "weekly"})["id"]
        finished = f"GET tournaments/?schedule={weekly}&status=finished"
        wait_until(lambda: site.api(token, finished)["count"], "the tournament")

        # A worker that is still starting checks in for longer, and a signal simply ends it.
        started = "SELECT count(*) FROM games_worker WHERE alive_until < now() + interval '20 s'"
        wait_until(lambda: site.query(started) == [(2,)], "both workers")
        held = dict(site.query(CONNECTIONS_BY_PART))
        assert held["beat"] <= documented_connections("the clock")
        assert held["worker"] <= 2 * documented_connections("a `worker`")
        for process in (server, *parts):
            process.terminate()
            assert process.wait(60) == 0, process.args
            assert not re.search("Traceback|/join/", process.log.read_text())


@pytest.mark.slow
def test_with_the_database_or_the_queue_down_the_status_says_so(own_site):
    own_site.serve("--workers", 0)
    own_site.redis.kill()
    assert own_site.request("GET", "/healthz").json()["queue"] == "down"
    own_site.postgres.kill()
    health, page = (own_site.request("GET", path) for path in ("/healthz", "/status/"))
    assert (health.status_code, health.json()["database"], page.status_code) == (503, "down", 503)
    assert "The database is not answering" in page.text
    own_site.postgres.start()


@pytest.mark.slow
def test_behind_an_https_proxy_the_checks_are_clean_and_links_are_right(site):
    with Site(site.folder, **HTTPS) as site:
        checked = site.run("check", "--deploy", "--fail-level", "WARNING")
        assert "no issues (2 silenced)" in checked.stdout, checked.stderr
        site.hash_passwords_quickly()
        site.serve("--workers", 0, "--processes", 1)
        assert site.set_up_link.startswith("https://club.example/join/")

        def through_the_proxy(path, scheme="https", visitor="192.0.2.1", **form):
            told = {"Host": "club.example", "X-Forwarded-Proto": scheme, "X-Forwarded-For": visitor}
            method, token = "POST" if form else "GET", "a" * 32
            headers = told | {"Origin": "https://club.example", "Cookie": f"getaway_csrf={token}"}
            data = form and form | {"csrfmiddlewaretoken": token}
            return site.request(method, path, headers=headers, data=data, allow_redirects=False)

        assert through_the_proxy("/", "http").headers["Location"] == "https://club.example/"
        page = through_the_proxy("/login/")
        assert "Secure" in page.headers["Set-Cookie"]
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
        assert through_the_proxy("/api/v1/").json()["bots"] == "https://club.example/api/v1/bots/"
        assert site.request("GET", "/healthz", allow_redirects=False).status_code == 200

        guess = {"username": "anu", "password": "guess"}
        assert [through_the_proxy("/login/", **guess).status_code for _ in range(11)][-2:] == [
            200,
            429,
        ]
        assert through_the_proxy("/login/", visitor="192.0.2.2", **guess).status_code == 200


@pytest.mark.slow
def test_https_with_no_proxy_is_explained(site):
    site = Site(site.folder, GETAWAY_URL="https://club.example")
    assert "set GETAWAY_PROXY" in site.run("site", "--port", site.port).stderr
