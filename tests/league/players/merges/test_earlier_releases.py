"""A merge that an earlier release made can still be undone."""

from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection

from league.models import Merge
from league.players.merges import services as merges
from tests.getaway.stored import FIRST
from tests.league.helpers import lose, losers, open_night, seated

migration = import_module("league.migrations.0019_complete_earlier_merges")


@pytest.mark.postgres
def test_the_migration_adds_the_missing_lists_and_keeps_the_others(family):
    night = open_night(family, "ABC", "DEFL")
    lose(night, family, "L")
    made = merges.merge(source=family["L"], target=family["A"])
    filled = {name: rows for name, rows in made.set_aside.items() if rows}
    assert 0 < len(filled) < len(made.set_aside)
    Merge.objects.update(set_aside=filled)

    migration.add_missing_lists(apps, SimpleNamespace(connection=connection))

    assert Merge.objects.get().set_aside == made.set_aside
    merges.undo(merge=Merge.objects.get())
    assert (losers(night), seated(night)) == ("L", ["ABC", "DEFL"])


@pytest.mark.slow
def test_a_merge_from_the_first_release_is_undone(site_restored_from):
    site = site_restored_from(FIRST)
    assert site.query("SELECT id FROM league_merge")
    site.python(
        "from league.models import Merge; from league.players.merges import services;"
        "[services.undo(merge=each) for each in Merge.objects.order_by('-pk')]"
    )
    assert site.query("SELECT id FROM league_merge") == []
