"""What an earlier release left half done goes on in this one."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

FIRST_RELEASE = Path(__file__).with_name("releases") / "0.1.0.sqlite3.gz"


def stored_by_the_first_release(site, statements):
    site.data.mkdir()
    (file := site.data / "getaway.sqlite3").write_bytes(gzip.decompress(FIRST_RELEASE.read_bytes()))
    with closing(sqlite3.connect(file)) as database:
        database.executescript(statements)
    site.json("standings", "--league", "demo")


def test_a_seating_that_was_planned_is_kept_through_the_next_change(site):
    stored_by_the_first_release(
        site,
        """
        INSERT INTO league_round (id, night_id, number, is_final, planned_at)
            VALUES (900, 13, 1, 0, '2026-01-01');
        INSERT INTO league_table (id, night_id, number, token, version) VALUES (900, 13, 1, 't', 0);
        INSERT INTO league_seat (round_id, table_id, player_id, position)
            SELECT 900, 900, player_id, 99 - player_id FROM league_attendance WHERE night_id = 13;
        """,
    )
    order = "SELECT player_id FROM league_seat WHERE round_id = 900 ORDER BY position"
    before = site.query(order)
    site.python(
        "from league.nights import services;"
        "services.show_codes(night=Night.objects.get(pk=13), shown=True)"
    )
    assert site.query(order) == before != []


def test_a_merge_can_still_be_undone_with_its_wishes(site):
    stored_by_the_first_release(
        site,
        """
        UPDATE league_merge SET night_ids = '[14]';
        UPDATE league_wish SET player_id = 18;
        """,
    )
    site.python("from league.merges import services; services.undo(merge=Merge.objects.get())")
    assert site.query("SELECT player_id FROM league_wish") == [(19,)]


def test_every_player_gets_a_link_of_their_own_and_is_not_taken_for_a_newcomer(site):
    stored_by_the_first_release(site, "")
    players = site.query("SELECT token, added_at FROM league_player")
    assert len(set(players)) == len(players) > 10
    assert {(len(token), added_at) for token, added_at in players} == {(16, None)}
