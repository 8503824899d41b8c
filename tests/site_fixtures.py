"""Sites that run as processes, and the migrated databases that they and pytest-django copy."""

import os
import shutil
import subprocess
import sys
import uuid
from contextlib import contextmanager
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import settings
from filelock import FileLock

from tests import needs
from tests.getaway.stored import LATEST
from tests.servers import Postgres, Redis
from tests.site import ROOT, ForkedSite

EMBEDDED, ON_SERVERS = SET_UPS = "SQLite and the embedded queue", "PostgreSQL and Redis"
SQLITE_FILE = "getaway.sqlite3"


def migrate(folder, database_url=""):
    environment = os.environ | {"GETAWAY_DATA": str(folder), "DATABASE_URL": database_url}
    subprocess.run(
        [sys.executable, ROOT / "manage.py", "migrate", "-v0"], env=environment, check=True
    )


@contextmanager
def postgres_database(template_url=None):
    """The URL of a new database on the tests' server: empty, or a copy of another."""
    if not needs.POSTGRES_URL:
        pytest.skip(needs.NO_POSTGRES)
    name = f"getaway_{uuid.uuid4().hex}"
    template = urlsplit(template_url).path[1:] if template_url else "DEFAULT"
    with psycopg.connect(needs.POSTGRES_URL, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        yield urlsplit(needs.POSTGRES_URL)._replace(path=name).geturl()
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def made_once(tmp_path_factory, worker_id):
    """Gives a folder that `make` fills once in a run, for whichever of xdist's workers is first."""
    own = tmp_path_factory.getbasetemp()

    def folder_made_by(make, name):
        folder = (own if worker_id == "master" else own.parent) / name
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                make(draft := tmp_path_factory.mktemp("draft"))
                draft.rename(folder)
        return folder

    return folder_made_by


@pytest.fixture(scope="session")
def migrated_sqlite(made_once):
    return made_once(migrate, "migrated") / SQLITE_FILE


@pytest.fixture(scope="session")
def migrated_postgres(tmp_path_factory):
    with postgres_database() as url:
        migrate(tmp_path_factory.mktemp("migrating"), url)
        yield url


@pytest.fixture(scope="session")
def django_db_keepdb(request, django_db_modify_db_settings):
    """On SQLite, pytest-django finds its database already there, and need not migrate it."""
    if not settings.DATABASE_URL:
        file = settings.DATABASES["default"]["TEST"]["NAME"]
        shutil.copyfile(request.getfixturevalue("migrated_sqlite"), file)
    return not settings.DATABASE_URL


@pytest.fixture
def redis_url(worker_id):
    """Each of xdist's workers has a database of its own, or sites would share their messages."""
    if not needs.REDIS_URL:
        pytest.skip(needs.NO_REDIS)
    number = 0 if worker_id == "master" else int(worker_id.removeprefix("gw"))
    return urlsplit(needs.REDIS_URL)._replace(path=str(number % needs.REDIS_DATABASES)).geturl()


@pytest.fixture
def servers(redis_url, migrated_postgres):
    """The environment for a site on Redis and a new, migrated PostgreSQL database."""
    with postgres_database(migrated_postgres) as url:
        yield {"DATABASE_URL": url, "REDIS_URL": redis_url}


@pytest.fixture
def empty_servers(redis_url):
    """The same, with no tables."""
    with postgres_database() as url:
        yield {"DATABASE_URL": url, "REDIS_URL": redis_url}


@pytest.fixture
def empty_site(tmp_path):
    """The product with no settings, before it has a data folder."""
    with ForkedSite(tmp_path) as site:
        yield site


@pytest.fixture
def site(empty_site, migrated_sqlite):
    """The product with no settings, and a database that is new and migrated."""
    empty_site.data.mkdir(mode=0o700)
    shutil.copyfile(migrated_sqlite, empty_site.data / SQLITE_FILE)
    return empty_site


@pytest.fixture(scope="session")
def restored_once(made_once):
    """Gives the folder of a site that has restored a release's backup, and then made its own."""

    def folder_with(backup):
        def restore(folder):
            site = ForkedSite(folder)
            for command in (["restore", backup], ["backup", "backup"]):
                result = site.run(*command)
                assert result.returncode == 0, result.stderr

        return made_once(restore, f"restored-{backup.name}")

    return folder_with


@pytest.fixture
def site_restored_from(site, restored_once):
    """Gives `site`, as it is once a release's backup has been restored."""

    def restored(backup):
        shutil.copyfile(restored_once(backup) / "data" / SQLITE_FILE, site.data / SQLITE_FILE)
        return site

    return restored


@pytest.fixture
def populated_site(site_restored_from):
    return site_restored_from(LATEST)


@pytest.fixture
def current_backup(restored_once):
    """Of that site. It needs no migrating, and so is quicker to restore than a release's."""
    return restored_once(LATEST) / "backup"


@pytest.fixture
def site_on_servers(tmp_path, servers):
    with ForkedSite(tmp_path, **servers) as site:
        yield site


@pytest.fixture(params=SET_UPS)
def either_site(request):
    return request.getfixturevalue("site" if request.param == EMBEDDED else "site_on_servers")


@pytest.fixture(params=SET_UPS)
def either_empty_site(request, tmp_path):
    environment = request.getfixturevalue("empty_servers") if request.param == ON_SERVERS else {}
    with ForkedSite(tmp_path, **environment) as site:
        yield site


@pytest.fixture(scope="session")
def migrated_cluster(tmp_path_factory):
    """The files of a stopped PostgreSQL server."""
    if not (needs.PG_CTL and needs.REDIS_SERVER):
        pytest.skip(needs.NO_SERVERS_TO_RESTART)
    with Postgres() as postgres:
        migrate(tmp_path_factory.mktemp("migrating"), postgres.url)
        postgres.stop()
        yield postgres.data


@pytest.fixture
def own_site(tmp_path, migrated_cluster):
    """On servers that the test may stop, as `own_site.postgres` and `own_site.redis`."""
    with (
        Postgres(copy_of=migrated_cluster) as postgres,
        Redis() as redis,
        ForkedSite(tmp_path, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as site,
    ):
        site.postgres, site.redis = postgres, redis
        yield site
