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

FAMILY = "Anu, Bilal, Chandra, Dev, Esha, Farah, Gita, Hari, Isha, Jai, Kiran, Leela"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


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


@pytest.fixture(params=["SQLite and the embedded queue", "PostgreSQL and Redis"])
def either_site(request, tmp_path):
    environment = request.getfixturevalue("servers") if "Redis" in request.param else {}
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
