import gc
import inspect
import sys
import uuid
from urllib.parse import urlsplit

import psycopg
import pytest
from django.test import Client

from games.queue import workers
from league.common import counters
from league.common.names import parse_names
from league.models import Account
from league.players import services as players
from tests import needs
from tests.league.helpers import (
    new_league,
)
from tests.servers import Postgres, Redis
from tests.site import Site

pytest.register_assert_rewrite("tests.league.any_night")

FAMILY = "Anu, Bilal, Chandra, Dev, Esha, Farah, Gita, Hari, Isha, Jai, Kiran, Leela"
ON_SERVERS = "PostgreSQL and Redis"
# A test that has one of these fixtures, or mentions one of these names, is slow without a mark.
STARTS_PROCESSES = {"browser", "either_site", "own_site", "servers", "site", "Site", "subprocess"}
GOES_ON_AT_LENGTH = {"given", "play_everything", "run_state_machine_as_test"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    seen = set()
    for item in items:
        uses = {*getattr(item, "fixturenames", ())}
        if function := getattr(item, "function", None):
            uses |= {*inspect.unwrap(function).__code__.co_names}
        # The quick set has only a test's first case, so that it can reach nearly every test.
        test = item.nodeid.partition("[")[0]
        if test in seen or uses & (STARTS_PROCESSES | GOES_ON_AT_LENGTH):
            item.add_marker("slow")
        seen.add(test)
        # Sites on the one Redis would take each other's messages, so these run in turn.
        if "servers" in uses or ("either_site" in uses and ON_SERVERS in item.name):
            item.add_marker(pytest.mark.xdist_group("redis"))


def pytest_collection_finish():
    # As a worker does, or whichever test came first would spend its batch's time on compiling.
    if series := sys.modules.get("engine.series"):
        series.compile_now()
    # What is loaded by now stays to the end, so the collector need not keep looking through it.
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def no_earlier_requests():
    counters._in_file()._file.execute("DELETE FROM counts")


@pytest.fixture
def host(db):
    return Account.objects.create_user("host")


@pytest.fixture
def host_client(host):
    client = Client()
    client.force_login(host)
    return client


@pytest.fixture
def league(host):
    made = new_league("Family", organiser=None)
    made.organisers.add(host)
    return made


@pytest.fixture
def family(league):
    """Twelve players, by initial."""
    added = players.add(league=league, names=parse_names(FAMILY))
    return {player.name[0]: player for player in added.new}


@pytest.fixture
def bubblewrap():
    if obstacle := workers.sandbox_obstacle():
        pytest.skip(f"{needs.NO_BUBBLEWRAP} {obstacle}")


@pytest.fixture
def node():
    if not needs.NODE:
        pytest.skip(needs.NO_NODE)


@pytest.fixture
def servers():
    """The environment for a site on an empty PostgreSQL database and Redis."""
    if not needs.POSTGRES_URL:
        pytest.skip(needs.NO_POSTGRES)
    if not needs.REDIS_URL:
        pytest.skip(needs.NO_REDIS)
    name = f"getaway_{uuid.uuid4().hex}"
    with psycopg.connect(needs.POSTGRES_URL, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        url = urlsplit(needs.POSTGRES_URL)._replace(path=name).geturl()
        yield {"DATABASE_URL": url, "REDIS_URL": needs.REDIS_URL}
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def site(tmp_path):
    """The product as real processes, on an empty data folder, with no settings."""
    with Site(tmp_path) as site:
        yield site


@pytest.fixture(params=["SQLite and the embedded queue", ON_SERVERS])
def either_site(request, tmp_path):
    environment = request.getfixturevalue("servers") if request.param == ON_SERVERS else {}
    with Site(tmp_path, **environment) as site:
        yield site


@pytest.fixture
def own_site(tmp_path):
    """On servers that the test may stop, as `own_site.postgres` and `own_site.redis`."""
    if not (needs.PG_CTL and needs.REDIS_SERVER):
        pytest.skip(needs.NO_SERVERS_TO_RESTART)
    with (
        Postgres() as postgres,
        Redis() as redis,
        Site(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as site,
    ):
        site.postgres, site.redis = postgres, redis
        yield site
