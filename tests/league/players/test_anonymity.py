"""Nothing on the site, and nothing that it gives out, keeps the name of someone made anonymous."""

import gzip
import json
from datetime import timedelta
from hashlib import blake2b
from importlib import import_module
from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import F
from django.test import Client
from django.urls import reverse

from league.common.errors import Refusal
from league.imports import services as imports
from league.imports import undo_import
from league.models import Deal, Import, Spelling
from league.players import services as players
from league.players.merges import services as merges
from tests.games.rooms.helpers import play_a_deal, room_with
from tests.getaway.test_moving import moved
from tests.league.helpers import Phone, edit_player, open_night, some, words
from tests.league.imports.helpers import BG_STATS, GRID, as_xlsx, bring_in, cells, plan, totals_of

pytestmark = pytest.mark.django_db

NAMES = NAME, NICKNAME, OLD_NAME, SECOND_NAME = "Zubeida", "Zuzu", "Zubaydah", "ਜ਼ੁਬੈਦਾ"
SHEET = f"Date,{NAME},Bilal,Chandra\n2026-01-02,1,0,0\n2026-01-02,0,1,0\n2026-01-09,0,0,1\n"


def traces_in(text):
    """Each name as it is written, as JSON spells it, and as imports make a digest of it."""
    keys = [name.casefold() for name in NAMES]
    forms = [*keys, json.dumps(SECOND_NAME).strip('"')]
    forms += [blake2b(key.encode(), digest_size=n).hexdigest() for key in keys for n in (8, 16)]
    return [form for form in forms if form in text.casefold()]


def unpacked(content):
    if content.startswith(b"\x1f\x8b"):
        content = gzip.decompress(content)
    elif content.startswith(b"PK"):
        archive = ZipFile(BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    return content.decode(errors="replace")


def tables_with_traces():
    texts = {"django_session": str([each.get_decoded() for each in Session.objects.all()])}
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {table}")
            texts[table] = texts.get(table, "") + " ".join(
                unpacked(bytes(value)) if isinstance(value, bytes | memoryview) else str(value)
                for row in cursor.fetchall()
                for value in row
            )
    return {table for table, text in texts.items() if traces_in(text)}


def exports_with_traces(client, league):
    files = ["whole.getaway", "keepsake.html", "calendar.ics"]
    files += [f"{what}.{kind}" for what in ("deals", "standings") for kind in ("csv", "xlsx")]
    answers = {name: client.get(league.get_absolute_url() + name) for name in files}
    assert {each.status_code for each in answers.values()} == {200}
    return {name for name, each in answers.items() if traces_in(unpacked(each.getvalue()))}


def named(league, name):
    return league.players.get(name=name)


@pytest.mark.slow
@pytest.mark.postgres
def test_no_table_and_no_export_keeps_the_name(league, family, host, host_client):
    edit_player(family["A"], name=NAME)
    edit_player(family["L"], name=OLD_NAME)
    bring_in(league, SHEET)
    unclear = f"Date,Players,Loser\n2026-02-01,{NAME};Bilal;Dev,\n"
    (question,) = plan(league, unclear).inquiry.unanswered
    bring_in(league, unclear, {question.key: NAME})
    imports.keep_draft(league=league, by=host, file_name="x", content=as_xlsx(S=cells(SHEET)))
    Phone(open_night(family, "ABC")).tap("Z")
    _, participant, *_ = room_with(*some(family, "ABC"), league=league)
    play_a_deal(participant)
    merges.merge(source=family["L"], target=family["A"])
    edit_player(family["A"], nickname=NICKNAME, other_name=SECOND_NAME)
    for typed in (NAME, SECOND_NAME):
        room, *_ = room_with("Visitor", league=league)
        phone = Client()
        phone.get(reverse("viewer", args=[league.viewer_token]))
        assert phone.post(room.get_absolute_url(), {"name": typed}).status_code == 302
    assert tables_with_traces() >= {"league_player", "league_import", "league_spelling"}
    assert len(exports_with_traces(host_client, league)) >= 6
    results = sorted(totals_of(league).values())

    page = reverse("make-anonymous", args=[league.slug, family["A"].pk])
    assert "Older backups, files and pictures" in words(host_client.get(page))
    assert "Earlier backups still have the name" in host_client.post(page, follow=True).text

    assert tables_with_traces() == set()
    assert exports_with_traces(host_client, league) == set()
    assert sorted(totals_of(league).values()) == results


@pytest.mark.postgres
def test_a_session_loses_the_name_and_nothing_else(league, family, host_client):
    edit_player(family["A"], name=NAME, other_name=SECOND_NAME)
    session = host_client.session
    kept = dict(session.items()) | {"another": f"{NAME}h"}
    session.update(kept | {"typed": NAME.upper(), "pasted": json.dumps([SECOND_NAME])})
    session.save()
    players.make_anonymous(player=family["A"])
    assert dict(SessionStore(session.session_key).items()) == kept


@pytest.mark.postgres
def test_an_import_that_is_under_way_is_stopped_and_keeps_no_name(league, family, host):
    edit_player(family["A"], name=NAME)
    draft = imports.keep_draft(league=league, by=host, file_name="x", content=SHEET.encode())
    preview = plan(league, SHEET)
    players.make_anonymous(player=family["A"])
    with pytest.raises(Refusal, match="changed meanwhile"):
        imports.run_import(preview=preview, record=draft)
    assert (tables_with_traces(), Deal.objects.count()) == (set(), 0)


@pytest.mark.slow
@pytest.mark.parametrize("who", [["Meera"], ["Meera", "Anu", "Zoë"], ["Ravi", "Sam"]])
@pytest.mark.parametrize("has_moved", [False, True])
def test_a_sheet_that_still_has_the_names_brings_none_back(league, who, has_moved):
    bring_in(league, GRID)
    for name in who:
        players.make_anonymous(player=named(league, name))
    league = moved(league) if has_moved else league
    before = totals_of(league)

    assert bring_in(league, GRID + "2026-04-03,1,0,0,0,,\n") == (1, 12)
    after = totals_of(league)
    assert after.keys() == before.keys()
    assert sum(deals for _, deals in after.values()) == sum(n for _, n in before.values()) + 4
    assert not Spelling.objects.filter(player__name__startswith="Anonymous").exists()
    assert [each.answers for each in league.imports.all()] == [{}, {}]
    undo_import.undo(record=league.imports.first())
    assert totals_of(league) == before


def test_a_file_that_knows_them_by_id_leaves_no_digest(league):
    export = json.loads(BG_STATS)
    bring_in(league, json.dumps(export | {"plays": export["plays"][:4]}), {"game": "Getaway"})
    players.make_anonymous(player=named(league, "Meera"))
    bring_in(league, BG_STATS, {"game": "Getaway"})
    assert totals_of(league)["Anonymous 1"] == (4, 12)
    assert not Spelling.objects.filter(player=named(league, "Anonymous 1")).exists()


def test_a_newcomer_is_not_taken_for_someone_anonymous(league):
    bring_in(league, SHEET)
    players.make_anonymous(player=named(league, NAME))
    assert bring_in(league, SHEET.replace(NAME, "Omar").replace("2026-01", "2026-02")) == (3, 0)
    assert totals_of(league)["Omar"] == totals_of(league)["Anonymous 1"] == (1, 3)


def test_with_no_dates_to_go_by_the_organiser_is_asked(league):
    undated = f"{NAME},Bilal,Chandra\n1,0,0\n0,1,0\n0,0,1\n"
    bring_in(league, undated)
    players.make_anonymous(player=named(league, NAME))
    (question,) = plan(league, undated).inquiry.unanswered
    assert "same results as Anonymous 1" in question.text
    assert bring_in(league, undated + "1,0,0", {question.key: "Anonymous 1"}) == (1, 3)
    assert tables_with_traces() == set()


def test_an_unfinished_import_expires_after_a_day(league, host):
    bring_in(league, GRID)
    imports.keep_draft(league=league, by=host, file_name="old", content=SHEET.encode())
    Import.objects.update(at=F("at") - imports.DRAFT_LASTS - timedelta(seconds=1))
    imports.keep_draft(league=league, by=host, file_name="new", content=SHEET.encode())
    imports.expire_drafts()
    assert [each.file_name for each in league.imports.all()] == ["new", "results"]


def test_upgrading_drops_the_digests_of_those_made_anonymous_before(league):
    bring_in(league, SHEET)
    Import.objects.update(answers={"ab": "cd"})
    league.players.filter(name=NAME).update(name="Anonymous 7")
    spelt = Spelling.objects.values_list("player__name", flat=True)
    assert set(spelt.all()) == {"Anonymous 7", "Bilal", "Chandra"}

    migration = import_module("league.migrations.0017_forget_digests_of_anonymous_players")
    migration.forget(apps, SimpleNamespace(connection=connection))

    assert set(spelt.all()) == {"Bilal", "Chandra"}
    assert Import.objects.get().answers == {}
