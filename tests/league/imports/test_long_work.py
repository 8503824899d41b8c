"""An import, its undo and deleting a league go in slices, yet show whole or not at all."""

from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F

from league.common import batching
from league.common.errors import Refusal
from league.imports import services as imports
from league.imports import undo_import
from league.imports.staging import cleanup
from league.leagues import services as leagues
from league.models import Deal, Hand, Import, League, Night, Player, StagingArea
from league.players import services as players
from league.players.merges import services as merges
from league.results import recording
from league.sharing import spreadsheet_export
from tests.league.helpers import Phone, lose, new_league, open_night
from tests.league.imports.helpers import (
    GRID,
    TOTALS,
    bring_in,
    carry_out,
    exported,
    plan,
    totals_of,
)
from tests.racing import race

pytestmark = [pytest.mark.django_db, pytest.mark.slow, pytest.mark.postgres]

PAGES = ["", "nights/", "players/", "imports/", "deals.csv"]
ROUTES = ["standings/", "nights/", "players/", "deals/", "imports/"]


@pytest.fixture(autouse=True)
def small_slices(monkeypatch):
    monkeypatch.setattr(batching, "SMALLEST_BATCH", 2)
    monkeypatch.setattr(batching, "LARGEST_BATCH", 2)


@pytest.fixture
def no_clearing(monkeypatch):
    monkeypatch.setattr(cleanup, "clear_first_batches", lambda league_id: None)


@pytest.fixture
def after_each_slice(monkeypatch):
    def install(step):
        def record(deals, *, door=recording.record, **options):
            ids = door(deals, **options)
            if options.get("source"):
                step()
            return ids

        monkeypatch.setattr(recording, "record", record)

    return install


def seen_by(client, slug):
    pages = [client.get(f"/leagues/{slug}/{page}").getvalue().decode() for page in PAGES]
    steady = [[line for line in page.splitlines() if "csrf" not in line] for page in pages]
    lines = [
        [line for line in page if "version" not in line and "v=" not in line] for page in steady
    ]
    return lines, [client.get(f"/api/v1/leagues/{slug}/{route}").json() for route in ROUTES]


def test_no_page_shows_half_an_import_or_half_an_undo(
    league, family, host, host_client, after_each_slice, no_clearing
):
    night, copy = open_night(family, "ABC"), new_league("Copy", organiser=None)
    copy.organisers.add(host)
    lose(night, family, "A")
    bring_in(copy, exported(league, "csv"))
    lose(night, family, "BBC")
    lose(open_night(family, "ADE", title="Late"), family, "DEE")
    before, during = seen_by(host_client, "copy"), []
    after_each_slice(lambda: during.append(seen_by(host_client, "copy")))

    record = carry_out(copy, plan(copy, exported(league, "csv")))
    assert during == [before] * 3
    assert exported(copy, "csv") == exported(league, "csv")
    assert [each.deals.count() for each in copy.nights.all()] == [3, 4]

    undo_import.undo(record=record)
    assert Deal.with_hidden.filter(league=copy).count() == 7
    assert seen_by(host_client, "copy") == before
    # Their ids are free again, though the clock has not cleared them.
    assert bring_in(copy, exported(league, "csv")) == (6, 1)


def test_what_a_crash_leaves_is_never_seen_and_is_cleared(
    league, host, monkeypatch, after_each_slice, no_clearing
):
    draft = imports.keep_draft(league=league, file_name="old", content=GRID.encode(), by=host)
    monkeypatch.setattr(imports.staging, "abandon", lambda staging_area: None)
    after_each_slice(lambda: 1 / 0)
    unborn = leagues.unsaved(leagues.LeagueSettings.usual("New"))
    for record, into in ((draft, league), (Import(league=unborn), None)):
        with pytest.raises(ZeroDivisionError):
            imports.run_import(preview=plan(into, GRID), record=record)
    assert (Deal.objects.count(), league.players.count(), League.objects.count()) == (0, 0, 1)

    cleanup.clear_all()
    assert Deal.with_hidden.count() == 4  # it may only be slow
    StagingArea.objects.update(
        worked_at=F("worked_at") - cleanup.STALE_AFTER - timedelta(seconds=1)
    )
    cleanup.clear_all()
    assert [each.count() for each in (Deal.with_hidden, Player.objects, StagingArea.objects)] == [
        0
    ] * 3
    assert (League.with_hidden.get(), Import.objects.get()) == (league, draft)


def test_a_later_import_stops_the_one_under_way(league, after_each_slice):
    later = [lambda: bring_in(league, GRID)]
    after_each_slice(lambda: later and later.pop()())
    with pytest.raises(Refusal, match="was stopped"):
        bring_in(league, GRID)
    assert (totals_of(league), Deal.with_hidden.count()) == (TOTALS, 12)


def test_a_merge_during_an_import_stops_it_and_leaves_nothing(league, family, after_each_slice):
    later = [lambda: merges.merge(source=family["A"], target=family["B"])]
    after_each_slice(lambda: later and later.pop()())
    with pytest.raises(Refusal, match="changed meanwhile"):
        bring_in(league, "Anu,Bilal,Zed\n1,0,0\n0,1,0\n0,0,1")
    cleanup.clear_all()
    assert (Hand.objects.count(), Player.objects.count()) == (0, len(family))


def test_a_player_who_plays_during_an_undo_stays(league, family, monkeypatch):
    record = carry_out(league, plan(league, GRID))
    family["R"] = league.players.get(name="Ravi")

    def search(leavers, real=undo_import._RowsToRemove.keep_those_in_use):
        real(leavers)
        lose(open_night(family, "ABR"), family, "R")

    monkeypatch.setattr(undo_import._RowsToRemove, "keep_those_in_use", search)
    undo_import.undo(record=record)
    assert totals_of(league) == {"Anu": (0, 1), "Bilal": (0, 1), "Ravi": (1, 1)}


def test_a_deleted_league_is_gone_at_once_and_cleared_later(
    league, family, host_client, no_clearing
):
    night, stale = open_night(family, "ABC"), League.objects.get()
    Phone(night).tap("A")
    bring_in(league, GRID)
    merges.merge(source=family["K"], target=family["L"])
    links = ["/leagues/family/", f"/tv/{night.tv_token}/", f"/v/{league.viewer_token}/"]
    links.append(night.tables.get().get_absolute_url())

    host_client.post("/leagues/family/delete/")
    assert [host_client.get(link).status_code for link in links] == [404] * 4
    with pytest.raises(Refusal, match="has been deleted"):
        players.create(league=stale, details=players.PlayerDetails(name="Zed"))
    successor = new_league("Family")
    assert (successor.slug, Deal.with_hidden.count()) == ("family", 13)

    cleanup.clear_all()
    assert League.with_hidden.get() == successor
    assert [model.objects.count() for model in (Hand, Night, Player, StagingArea)] == [0] * 4


@pytest.mark.django_db(transaction=True)
def test_a_tap_gets_in_between_slices_and_during_an_export(
    league, family, after_each_slice, monkeypatch
):
    phone, held = Phone(open_night(family, "ABC")), []

    def tap():
        held.append(connection.in_atomic_block)
        race(lambda: phone.look().tap("A"))

    after_each_slice(tap)
    bring_in(league, GRID)
    assert (held, league.deals.count()) == ([False] * 6, 18)

    def results(league, real=spreadsheet_export._results):
        race(lambda: undo_import.undo(record=league.imports.get()))
        return real(league)

    before = exported(league, "csv")
    monkeypatch.setattr(spreadsheet_export, "_results", results)
    assert (exported(league, "csv"), league.deals.count()) == (before, 6)


def test_a_league_that_cannot_be_cleared_holds_up_no_other(league, monkeypatch, no_clearing):
    other, clear = new_league("Other"), cleanup.clear
    for each in (league, other):
        leagues.delete(league=each)
    monkeypatch.setattr(cleanup, "clear", lambda pk: 1 / 0 if pk == league.pk else clear(pk))
    with pytest.raises(ZeroDivisionError):
        cleanup.clear_all()
    assert list(League.with_hidden.all()) == [league]
