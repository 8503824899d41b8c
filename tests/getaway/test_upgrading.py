"""What an earlier release left half done goes on in this one."""

import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from games.queue import workers
from getaway import __version__
from league.models import Account
from tests.getaway.stored import FIRST, structure_of
from tests.site import ForkedSite

RELEASES = Path(__file__).with_name("releases")
HALF_DONE = """
INSERT INTO league_round (id, night_id, number, is_final, planned_at)
    VALUES (900, 13, 1, 0, '2026-01-01');
INSERT INTO league_table (id, night_id, number, token, version) VALUES (900, 13, 1, 't', 0);
INSERT INTO league_seat (round_id, table_id, player_id, position)
    SELECT 900, 900, player_id, 99 - player_id FROM league_attendance WHERE night_id = 13;
UPDATE league_merge SET night_ids = '[14]';
UPDATE league_wish SET player_id = 18;
"""
INVISIBLE_CHARACTERS = """
CREATE TEMP TABLE first_five AS SELECT id, row_number() OVER (ORDER BY id) AS n
    FROM league_player WHERE league_id = 1 ORDER BY id LIMIT 5;
UPDATE league_player SET nickname = '', name = (
    SELECT CASE n WHEN 1 THEN 'ki\xadran' WHEN 2 THEN 'kiran' WHEN 3 THEN 'kiran (2)'
        WHEN 4 THEN '\u3164' ELSE '\u2800' END FROM first_five WHERE id = league_player.id
) WHERE id IN (SELECT id FROM first_five);
UPDATE league_player SET key = name WHERE id IN (SELECT id FROM first_five);
UPDATE league_league SET name = '\u3164' WHERE id = 1;
INSERT INTO league_season (id, league_id, name, starts_on, ends_on) VALUES
    (901, 1, 'Spr\xading', '2020-01-01', '2020-02-01'),
    (902, 1, 'Spring', '2021-01-01', '2021-02-01');
"""


@pytest.fixture
def upgraded_site(site, made_once):
    """The first release's data, with a planned seating, a merge of wishes, and lookalikes."""

    def upgrade(folder):
        old = ForkedSite(folder)
        old.data.mkdir()
        (file := old.data / "getaway.sqlite3").write_bytes(gzip.decompress(FIRST.read_bytes()))
        with closing(sqlite3.connect(file)) as database:
            database.executescript(HALF_DONE + INVISIBLE_CHARACTERS)
        old.json("standings", "--league", "demo")

    shutil.copy(made_once(upgrade, "upgraded") / "data" / "getaway.sqlite3", site.data)
    return site


@pytest.mark.slow
def test_a_new_database_has_the_same_tables_as_an_upgraded_one(upgraded_site, migrated_sqlite):
    upgraded = structure_of(upgraded_site)
    shutil.copy(migrated_sqlite, upgraded_site.data)
    assert structure_of(upgraded_site) == upgraded


@pytest.mark.slow
def test_a_new_postgresql_database_is_as_if_every_migration_had_run(site_on_servers, empty_servers):
    created = structure_of(site_on_servers)
    site_on_servers.environment |= empty_servers
    site_on_servers.python(
        "from django.db import connection; from getaway.database import schema;"
        "schema.migrate_quietly(connection)"
    )
    assert structure_of(site_on_servers) == created


@pytest.mark.slow
def test_a_seating_that_was_planned_is_kept_through_the_next_change(upgraded_site):
    site = upgraded_site
    order = "SELECT player_id FROM league_seat WHERE round_id = 900 ORDER BY position"
    before = site.query(order)
    site.python(
        "from league.nights import services;"
        "services.show_codes(night=Night.objects.get(pk=13), shown=True)"
    )
    assert site.query(order) == before != []


@pytest.mark.slow
def test_a_merge_can_still_be_undone_with_its_wishes(upgraded_site):
    upgraded_site.python(
        "from league.players.merges import services; services.undo(merge=Merge.objects.get())"
    )
    assert upgraded_site.query("SELECT player_id FROM league_wish") == [(19,)]


@pytest.mark.slow
def test_every_player_gets_a_link_of_their_own_and_is_not_taken_for_a_newcomer(upgraded_site):
    players = upgraded_site.query("SELECT token, added_at FROM league_player")
    assert len(set(players)) == len(players) > 10
    assert {(len(token), added_at) for token, added_at in players} == {(16, None)}


@pytest.mark.slow
def test_stored_lookalikes_stay_separate_people_and_get_a_number(upgraded_site):
    site = upgraded_site
    assert site.query(
        "SELECT name, nickname, key FROM league_player WHERE league_id = 1 ORDER BY id LIMIT 5"
    ) == [
        ("kiran", "3", "kiran (3)"),
        ("kiran", "", "kiran"),
        ("kiran (2)", "", "kiran (2)"),
        ("Player", "", "player"),
        ("Player", "2", "player (2)"),
    ]
    seasons = site.query("SELECT name FROM league_season WHERE id > 900 ORDER BY id")
    assert seasons == [("Spring (2)",), ("Spring",)]
    assert site.query("SELECT name FROM league_league WHERE id = 1") == [("League",)]


@pytest.mark.slow
def test_every_page_of_the_second_releases_data_opens(populated_site):
    site = populated_site
    statuses = json.loads(site.python("from tests.getaway.shown import pages; pages('cousins')"))
    assert len(statuses) > 50
    assert {path: status for path, status in statuses.items() if status != 200} == {}


@pytest.mark.slow
def test_a_deal_that_was_under_way_in_a_room_is_played_out_and_counts(populated_site):
    site = populated_site
    ((before,),) = site.query(online := "SELECT count(*) FROM league_deal WHERE is_online")
    site.python(
        "from tests.games.rooms.helpers import play_until;"
        "play_until(OnlineDeal.objects.get(finishers__isnull=True).room)"
    )
    assert site.query(online) == [(before + 1,)]


@pytest.mark.slow
def test_the_second_releases_league_file_loads_whole(populated_site):
    site = populated_site
    loaded = site.run("import", RELEASES / "league-1_7083962.getaway", "--league", "Copy")
    assert loaded.returncode == 0, loaded.stderr
    for season in ((), ("--season", "September"), ("--season", "October")):
        original, copy = (
            site.json("standings", "--league", name, *season) for name in ("Cousins", "Copy")
        )
        assert copy == original != {"standings": []}


def test_the_operator_is_told_of_a_worker_that_runs_an_earlier_release(client, db):
    client.force_login(Account.objects.create_superuser("operator"))
    workers.register("new", release=__version__)
    assert "Upgrade the older" not in client.get("/status/").text
    workers.register("old", release="0.1.0")
    assert f"It runs release 0.1.0, and the site {__version__}." in client.get("/status/").text
