"""The backups that releases made, and what a site must show of them."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

# A backup made by each release, with what it must show for ever. Two releases called themselves
# 0.1.0, so the second also has its commit in its name.
RELEASES = sorted(Path(__file__).with_name("releases").glob("*.sqlite3.gz"))
FIRST, LATEST = RELEASES[0], RELEASES[-1]
HANDS = """
SELECT deal.id, deal.loser_id, player.name FROM league_hand
JOIN league_deal deal ON deal.id = deal_id JOIN league_player player ON player.id = player_id
"""


def rows_of(site, sql=HANDS):
    return sorted(site.query(sql))


def stored_in(backup, folder, sql=HANDS):
    (file := folder / "unzipped").write_bytes(gzip.decompress(backup.read_bytes()))
    with closing(sqlite3.connect(file)) as database:
        return sorted(database.execute(sql))


def shown_by(site):
    """Standings, logs and tournaments, as the API gives them."""
    return json.loads(site.python("from tests.getaway.shown import everything; everything()"))


def structure_of(site):
    return json.loads(site.python("from tests.getaway.shown import structure; structure()"))


def holds(shown, expected):
    """Later releases may show more."""
    if isinstance(expected, dict):
        return all(holds(shown[key], value) for key, value in expected.items())
    if isinstance(expected, list):
        return len(shown) == len(expected) and all(map(holds, shown, expected))
    return shown == (pytest.approx(expected) if isinstance(expected, float) else expected)


def expected_of(backup):
    shown = json.loads(gzip.decompress(Path(str(backup).replace(".sqlite3", ".json")).read_bytes()))
    if backup.name.startswith("0.1.0."):
        # It wrongly showed none for a bot that was withdrawn.
        shown["tournaments/6/results"]["standings"][3]["forfeits"] = 6
    return shown
