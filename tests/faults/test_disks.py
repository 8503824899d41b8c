"""A database that is damaged, a disk that refuses writes, and a backup that is killed."""

import errno
import resource
import sqlite3
import sys
import tempfile
from uuid import uuid4

import psycopg
import pytest
from django.core.management import call_command
from django.db import connection

from getaway.backups import temp_files
from getaway.database import faults
from getaway.database.faults import Fault
from league.common import spreadsheets
from tests.getaway.stored import rows_of, stored_in
from tests.getaway.test_backups import Recorder
from tests.league.helpers import open_night
from tests.site import Site, wait_until

A_QUICK_CLOCK = """
from getaway import clock, housekeeping
housekeeping.EVERY /= 10
clock.run()
"""


@pytest.mark.parametrize("where", [0.5, 0], ids=["middle", "header"])
@pytest.mark.slow
def test_damage_spares_the_good_backup_which_then_mends_the_site(populated_site, where):
    site = populated_site
    site.run("backup", good := site.folder / "good")
    file, before = site.data / "getaway.sqlite3", good.read_bytes()
    with file.open("r+b") as database:
        database.seek(int(file.stat().st_size * where))
        database.write(bytes(40_000))
    damaged = file.read_bytes()

    for command in (["backup", good], ["restore", good]):
        result = site.run(*command)
        assert (result.returncode, "is damaged" in result.stderr) == (1, True), result.stderr
        assert "Traceback" not in result.stderr
    assert good.read_bytes() == before

    result = site.run("restore", good, "--replace")
    assert result.returncode == 0, result.stderr
    assert rows_of(site) == stored_in(good, site.folder) != []
    assert site.query("PRAGMA integrity_check") == [("ok",)]
    (kept,) = (site.data / "backups").glob("*-damaged.sqlite3")
    assert kept.read_bytes() == damaged


@pytest.mark.slow
def test_damage_that_was_met_shows_until_a_restore_which_is_then_backed_up(
    populated_site, current_backup
):
    site = populated_site
    ((page, size),) = site.query(
        "SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'league_hand'"
    )
    with (site.data / "getaway.sqlite3").open("r+b") as database:
        database.seek((page - 1) * size)
        database.write(bytes(size))
    site.serve(command="site")
    site.start("shell", "--command", A_QUICK_CLOCK)
    wait_until(lambda: "backup fault" in site.run("status").stdout, "the backup to fail")
    health = site.request("GET", "/healthz")
    assert (health.status_code, health.json()["database"]) == (503, "down")
    assert "<h1>The database is damaged" in site.request("GET", "/status/").text

    site.run("restore", current_backup, "--replace")
    told = site.run("status", "--require", "database")
    assert (told.returncode, "fault:" in told.stdout) == (0, False)
    assert site.request("GET", "/healthz").status_code == 200
    wait_until(lambda: list(site.data.glob("backups/*.gz")), "a backup")


@pytest.mark.slow
def test_a_night_that_closes_just_before_the_site_stops_is_backed_up(site):
    server = site.serve("--workers", 0)
    Recorder(site).record()
    site.python("from league.nights import services; services.close(night=Night.objects.get())")
    server.terminate()
    assert server.wait(60) == 0
    assert len(list(site.data.glob("backups/*-night-closed.sqlite3.gz"))) == 1


@pytest.mark.slow
def test_the_clock_backs_up_and_clears_what_a_killed_backup_left(populated_site):
    site = populated_site
    killed = site.run(
        "shell",
        "--command",
        "import os, pathlib; from getaway.backups import services as backups;"
        "backups._unpacks_to = lambda *files: os._exit(9); backups.write(pathlib.Path('out'))",
    )
    assert (killed.returncode, len(list(site.folder.rglob(".getaway-*/files/*")))) == (9, 2)
    site.start("shell", "--command", A_QUICK_CLOCK)
    wait_until(lambda: list(site.data.glob("backups/*.sqlite3.gz")), "a backup")
    wait_until(lambda: not list(site.folder.glob(".getaway-*")), "the clearing")
    wait_until(lambda: not list(site.data.glob(".getaway-*")), "the clearing")
    assert not (site.folder / "out").exists()


def test_a_file_that_is_still_being_written_is_left_alone(tmp_path):
    with temp_files.replacing(tmp_path / "file") as draft:
        draft.write_text("new")
        temp_files.clear_leftovers(tmp_path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("file", "new")]


def test_an_export_that_does_not_read_back_replaces_nothing(league, tmp_path, monkeypatch):
    (file := tmp_path / "deals.csv").write_text("good")
    monkeypatch.setattr(spreadsheets, "write", lambda rows, kind, file: 1)
    monkeypatch.setattr("getaway.database.migrating.make_ready", lambda **options: None)
    with pytest.raises(SystemExit):
        call_command("export", file, league="family")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["good"]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can limit another process.")
@pytest.mark.slow
def test_a_site_whose_writes_fail_says_so_and_recovers(site):
    server = site.serve("--workers", 0)
    recorder = Recorder(site)

    site.limit_files_to(4000)
    headers = {"Authorization": f"Bearer {recorder.token}"}
    refused = site.request("POST", "/api/v1/leagues/", json={"name": "New"}, headers=headers)
    assert (refused.status_code, "nothing was saved" in refused.text) == (503, True)
    health, page = (site.request("GET", path) for path in ("/healthz", "/status/"))
    assert (health.status_code, health.json()["disk"]) == (503, "down")
    assert "Nothing can be saved" in page.text
    assert recorder.api("GET leagues/")["count"] == 1

    site.limit_files_to(None)
    assert site.request("GET", "/healthz").json()["disk"] == "ok"
    recorder.record()
    assert "Traceback" not in server.log.read_text()


@pytest.mark.slow
def test_a_command_whose_writes_fail_says_so(populated_site):
    site = populated_site
    (site.folder / "old.csv").write_text("Anu,Ravi\n" + "1,0\n0,1\n" * 1000)
    result = Site(site.folder).run(
        *("import", "old.csv", "--league", "New"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000)),
    )
    assert (result.returncode, "Traceback" in result.stderr) == (1, False), result.stderr
    assert "nothing was saved" in result.stderr.splitlines()[-1]
    assert "No league is called" in site.run("standings", "--league", "New").stderr


@pytest.mark.django_db(transaction=True)
@pytest.mark.postgres
def test_a_tap_on_a_read_only_database_gets_a_503_and_counts_later(family, client):
    night = open_night(family, "ABC")
    ids = [str(family[each].pk) for each in "ABC"]
    tap = {"id": uuid4(), "round": night.current_round().pk, "last_seen": 0, "loser": ids[0]}
    client.raise_request_exception = False

    def send(*, read_only):
        is_sqlite = connection.vendor == "sqlite"
        setting = "PRAGMA query_only" if is_sqlite else "SET default_transaction_read_only"
        connection.cursor().execute(f"{setting} = {read_only}")
        address = f"{night.tables.get().get_absolute_url()}reports/"
        return client.post(address, tap | {"players": " ".join(ids)}), client.get("/healthz")

    answer, health = send(read_only=True)
    later, recovered = send(read_only=False)
    assert (answer.status_code, "read-only" in answer.text) == (503, True)
    assert (health.json()["disk"], recovered.json()["disk"]) == ("down", "ok")
    assert (later.status_code, night.deals.count()) == (302, 1)


def test_a_full_disk_is_told_from_a_mistake():
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA max_page_count = 1")
    with pytest.raises(sqlite3.Error) as full:
        database.execute("CREATE TABLE rows (id)")
    errors = [full.value, psycopg.errors.DiskFull(), OSError(errno.ENOSPC, ""), KeyError()]
    assert list(map(faults.cause_of, errors)) == [Fault.FULL] * 3 + [None]


def test_having_nowhere_for_a_temporary_file_is_the_disks_fault(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.setattr(tempfile, "_candidate_tempdir_list", lambda: [str(tmp_path / "none")])
    with pytest.raises(FileNotFoundError) as nowhere:
        tempfile.gettempdir()
    assert faults.cause_of(nowhere.value) == Fault.FAILING


@pytest.mark.slow
def test_status_gives_the_version_of_sqlite(site):
    told = site.run("status", "--require", "disk")
    assert (told.returncode, f"sqlite: {sqlite3.sqlite_version}" in told.stdout) == (0, True)
    assert "warning" not in told.stdout
