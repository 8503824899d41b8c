"""Nothing is migrated without a backup, and that backup leads back to the earlier release."""

import re
import shlex

import pytest

from tests.getaway.stored import (
    FIRST,
    LATEST,
    RELEASES,
    expected_of,
    holds,
    shown_by,
    stored_in,
    structure_of,
)
from tests.getaway.test_deployment import OURS
from tests.site import wait_until
from tests.site_fixtures import EMBEDDED, ON_SERVERS

pytestmark = pytest.mark.slow

MIGRATIONS = "SELECT app, name FROM django_migrations"
DEALS = "SELECT id, loser_id FROM league_deal"


def as_left_by(site, backup):
    result = site.run("restore", backup, "--no-upgrade")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize(
    ("either_empty_site", "backup", "command"),
    [
        # SQLite's file is replaced whole, whatever the release. PostgreSQL's tables are made anew.
        (EMBEDDED, FIRST, ["standings", "--league", "demo"]),
        *((ON_SERVERS, each, OURS["migrate"]["command"]) for each in RELEASES),
    ],
    ids=[EMBEDDED, *(f"{ON_SERVERS}-{each.name}" for each in RELEASES)],
    indirect=["either_empty_site"],
)
def test_an_upgrade_is_backed_up_and_says_how_to_go_back(either_empty_site, backup, command):
    site = either_empty_site
    as_left_by(site, backup)
    before = structure_of(site)
    upgraded = site.run(*command)
    assert upgraded.returncode == 0, upgraded.stderr
    assert len(site.query(MIGRATIONS)) > len(stored_in(backup, site.folder, MIGRATIONS))
    assert holds(shown_by(site), expected_of(backup))

    way_back = shlex.split(re.search("(?m)^getaway (.*)", upgraded.stderr)[1])
    result = site.run(*way_back)
    assert result.returncode == 0, result.stderr
    for sql in (MIGRATIONS, DEALS):
        assert sorted(site.query(sql)) == stored_in(backup, site.folder, sql)
    assert len(list((site.data / "backups").glob("*-before-restoring.*"))) == 1
    assert structure_of(site) == before


def test_nothing_is_migrated_if_the_backup_fails(either_empty_site):
    as_left_by(either_empty_site, LATEST)
    before = either_empty_site.query(MIGRATIONS)
    (either_empty_site.data / "backups").write_text("A file is in the folder's way.")
    result = either_empty_site.run("migrate")
    assert (result.returncode, "has not been upgraded" in result.stderr) == (1, True), result.stderr
    assert either_empty_site.query(MIGRATIONS) == before


def test_a_new_database_or_one_that_needs_no_migration_gets_no_backup(site, migrated_sqlite):
    assert not migrated_sqlite.with_name("backups").exists()
    for options in ((), ("--plan",)):
        assert site.run("migrate", *options).returncode == 0
    assert not (site.data / "backups").exists()


def test_going_back_needs_replace_and_a_site_that_has_stopped(site):
    server = site.serve("--workers", 0)
    wait_until(lambda: site.request("GET", "/healthz").json()["clock"] == "ok", "the clock")
    before = site.query(MIGRATIONS)
    assert "Stop it" in site.run("restore", LATEST, "--no-upgrade", "--replace").stderr
    server.terminate()
    server.wait()
    assert "add --replace" in site.run("restore", LATEST, "--no-upgrade").stderr
    assert site.query(MIGRATIONS) == before
