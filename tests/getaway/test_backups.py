"""Nothing is lost: by a backup, a restore, an upgrade or a crash."""

import gzip
import json
import sqlite3
import threading
from contextlib import closing
from signal import SIGKILL
from uuid import uuid4

import pytest

from tests.getaway.stored import LATEST, RELEASES, expected_of, holds, rows_of, shown_by, stored_in
from tests.site import ForkedSite, descendants, send, wait_until
from tests.site_fixtures import EMBEDDED, SET_UPS

pytestmark = pytest.mark.slow

EVERY_ROW = (
    "from django.core.management import call_command;"
    "Topic.objects.all().delete();"  # these only outdate caches, which a restore does
    "call_command('dumpdata', '--all')"
)


@pytest.mark.parametrize("backup", RELEASES, ids=lambda path: path.name)
@pytest.mark.parametrize("set_up", SET_UPS)
def test_the_backup_of_every_release_restores_into_either_database(request, set_up, backup):
    if set_up == EMBEDDED:
        site = request.getfixturevalue("site_restored_from")(backup)
    else:
        site = request.getfixturevalue("site_on_servers")
        assert site.run("restore", backup).returncode == 0
    assert holds(shown_by(site), expected_of(backup))
    # New rows get new ids.
    site.json("tournament", "random", "steady", "--table-size", 3, "--deals", 6)


def test_every_row_survives_the_way_through_postgresql_and_back(
    tmp_path, empty_servers, current_backup
):
    folders = [tmp_path / name for name in "abc"]
    first, postgres, last = (
        ForkedSite(folders[0]),
        ForkedSite(folders[1], **empty_servers),
        ForkedSite(folders[2]),
    )
    backup = current_backup
    for site in (first, postgres, last):
        site.folder.mkdir()
        assert site.run("restore", backup).returncode == 0
        assert site.run("backup", backup := site.folder / "backup").returncode == 0
    assert json.loads(first.python(EVERY_ROW)) == json.loads(last.python(EVERY_ROW))
    assert backup.stat().st_mode & 0o077 == 0


def test_restore_overwrites_only_when_told_to_and_keeps_what_was_there(site, current_backup):
    site.json("tournament", "random", "steady", "--table-size", 3, "--deals", 6, "--name", "Mine")
    assert "add --replace" in site.run("restore", current_backup).stderr
    assert site.query("SELECT name FROM games_tournament") == [("Mine",)]

    assert site.run("restore", current_backup, "--replace").returncode == 0
    assert rows_of(site) == stored_in(current_backup, site.folder)
    (kept,) = (site.data / "backups").iterdir()
    site.run("restore", kept, "--replace")
    assert site.query("SELECT name FROM games_tournament") == [("Mine",)]


def changed(change):
    def make(path):
        path.write_bytes(gzip.decompress(LATEST.read_bytes()))
        with closing(sqlite3.connect(path)) as database:
            database.executescript(change)
        return gzip.compress(path.read_bytes())

    return make


def flipped(path):
    content = bytearray(LATEST.read_bytes())
    content[len(content) * 9 // 10] ^= 1
    return content


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: b"", "not a backup"),
        (lambda path: b"Date,Loser", "not a backup"),
        (lambda path: LATEST.read_bytes()[:-1], "damaged or cut short"),
        (lambda path: gzip.decompress(LATEST.read_bytes())[:-5000], "damaged or cut short"),
        (flipped, "damaged or cut short"),
        (changed("DROP TABLE league_league"), "not Getaway’s"),
        (changed("DELETE FROM league_player WHERE id = 1"), "Nothing is restored"),
        (
            changed("INSERT INTO django_migrations VALUES (999, 'league', '0999', 0)"),
            "newer release",
        ),
    ],
)
def test_a_damaged_backup_is_refused_and_changes_nothing(site, make, cause):
    site.json("tournament", "random", "steady", "--table-size", 3, "--deals", 6, "--name", "Mine")
    (file := site.folder / "backup").write_bytes(make(site.folder / "scratch"))
    result = site.run("restore", file, "--replace")
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr
    assert site.query("SELECT name FROM games_tournament") == [("Mine",)]


def test_a_backup_that_was_unzipped_is_restored_and_left_as_it_was(either_site, current_backup):
    unzipped = gzip.decompress(current_backup.read_bytes())
    (file := either_site.folder / "backup.sqlite3").write_bytes(unzipped)
    assert either_site.run("restore", file).returncode == 0
    assert rows_of(either_site) == stored_in(current_backup, either_site.folder)
    assert file.read_bytes() == unzipped


def test_another_sites_database_is_restored_with_what_is_still_in_its_log(site, current_backup):
    file = site.folder / "getaway.sqlite3"
    file.write_bytes(gzip.decompress(current_backup.read_bytes()))
    with closing(sqlite3.connect(file)) as other:
        other.executescript("PRAGMA journal_mode=WAL; UPDATE league_league SET loser_word = 'owl'")
        assert site.run("restore", file).returncode == 0
    assert site.query("SELECT DISTINCT loser_word FROM league_league") == [("owl",)]


def test_backup_replaces_only_a_backup(site):
    assert [site.run("backup", "mine").returncode for _ in range(2)] == [0, 0]
    assert "is not a backup" in site.run("backup", site.data / "getaway.sqlite3").stderr
    assert "Cannot write" in site.run("backup", "no/such/folder").stderr


def test_serve_backs_up_before_it_migrates_and_a_worker_does_not_migrate(site):
    (site.data / "getaway.sqlite3").write_bytes(gzip.decompress(LATEST.read_bytes()))
    migrations = "SELECT app, name FROM django_migrations"
    before = rows_of(site, migrations)
    assert "earlier release" in site.run("worker").stderr
    site.serve("--workers", 0).terminate()
    # As it stops, it backs up the last night that closed too.
    (kept,) = (site.data / "backups").glob("*-before-migrating.*")
    assert stored_in(kept, site.folder, migrations) == before != rows_of(site, migrations)
    assert stored_in(kept, site.folder) == rows_of(site)
    assert holds(shown_by(site), expected_of(LATEST))


def test_migrating_a_named_app_backs_up_first_because_it_may_undo_migrations(site):
    assert site.run("migrate", "sessions").returncode == 0
    assert len(list((site.data / "backups").iterdir())) == 1


def test_a_database_from_a_newer_release_is_left_alone(site):
    newer = changed("INSERT INTO django_migrations VALUES (999, 'league', '0999', 0)")
    (site.data / "getaway.sqlite3").write_bytes(gzip.decompress(newer(site.folder / "scratch")))
    assert "newer release" in site.run("serve", "--port", site.port).stderr


class Recorder:
    """Records deals as fast as it can, and remembers those that it was told are saved."""

    def __init__(self, site):
        self.site, self.saved, self.is_stopped = site, [], False
        self.token = site.new_token()
        self.api("POST leagues/", {"name": "Club"})
        self.players = [self.api("POST leagues/club/players/", {"name": n})["id"] for n in "ABC"]
        self.night = self.api("POST leagues/club/nights/", {"carry_over": False})["id"]

    def api(self, *request):
        return self.site.api(self.token, *request)

    def record(self):
        result = {"night": self.night, "players": self.players, "loser": self.players[0]}
        self.saved.append(self.api("POST leagues/club/deals/", result | {"id": str(uuid4())})["id"])

    def keep_recording(self):
        while not self.is_stopped:
            self.record()


def test_a_backup_is_consistent_while_results_come_in(either_site):
    either_site.serve("--workers", 0)
    recorder = Recorder(either_site)
    (thread := threading.Thread(target=recorder.keep_recording)).start()
    try:
        before = len(wait_until(lambda: recorder.saved, "a first deal"))
        assert either_site.run("backup", "backup").returncode == 0
        # The next to be acknowledged may already be in the backup, but not the one after it.
        so_far = len(recorder.saved)
        wait_until(lambda: len(recorder.saved) > so_far + 1, "a deal after the backup")
    finally:
        recorder.is_stopped = True
        thread.join()

    standings = "GET leagues/club/standings/"
    assert recorder.api(standings)["results"][0]["deals"] == len(recorder.saved)
    assert either_site.run("restore", "backup", "--replace").returncode == 0
    deals, hands, changes = (
        either_site.query(f"SELECT count(*) FROM league_{table}")[0][0]
        for table in ("deal", "hand", "change")
    )
    assert before <= deals < len(recorder.saved)
    assert (hands, changes) == (3 * deals, deals)
    # The site was running all along, and has forgotten what it had cached.
    assert recorder.api(standings)["results"][0]["deals"] == deals


def test_a_saved_result_survives_kill_9_and_is_on_the_disk(site):
    server = site.serve("--workers", 0)
    recorder = Recorder(site)
    for _ in range(20):
        recorder.record()
    send(SIGKILL, [server.pid, *descendants(server.pid)])
    server.wait()
    site.serve("--workers", 0)
    assert [
        deal["id"] for deal in recorder.api("GET leagues/club/deals/")["results"]
    ] == recorder.saved
    asked = "print(connection.cursor().execute('PRAGMA synchronous').fetchone())"
    assert site.python(f"from django.db import connection; {asked}") == "(2,)"  # FULL
