"""A table keeps a stranger out, and an organiser closes a room."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from games.coach import accuracy_jobs
from games.models import Appraisal, Room
from games.rooms import dealing, moves, seating
from games.rooms import services as rooms
from league.accounts import tokens
from league.common.errors import Refusal
from league.common.names import Name
from league.models import Account, Deal
from tests.games.rooms.helpers import (
    Phone,
    Program,
    make,
    on_turn,
    play_a_deal,
    play_until,
    room_with,
    seated,
)
from tests.league.helpers import some


def table_of(*names, **options):
    (room,) = room_with(**options)
    return room, *(Phone(room).sit(name) for name in names)


@pytest.mark.slow
@pytest.mark.parametrize("when", ["between deals", "during a deal", "after stepping away"])
def test_a_stranger_who_is_kept_out_has_no_way_back(when):
    room, anu, bilal, stranger = table_of("Anu", "Bilal", "Zed")
    place = stranger.participant
    if when == "during a deal":
        dealing.deal(by=anu.participant)
    elif when == "after stepping away":
        stranger.act("step-away")
    assert anu.act("keep-out", who=place.pk).status_code == 200
    tries = [
        stranger.act("come-back"),
        stranger.get("state/"),
        stranger.get("deals/1/review/"),
        Client().post(room.get_absolute_url(), {"name": "Zed again"}),
        Program(room.code).post("seats/", name="Zed again"),
        Program(room.code).get(),
    ]
    assert {(each.status_code, "is locked" in each.text) for each in tries} == {(403, True)}
    with pytest.raises(Refusal, match="no seat"):
        seating.come_back(participant=place)
    with pytest.raises(Refusal, match="is locked"):
        seating.sit(room=room, who=Name("Zed"))
    play_until(room)
    assert seated(room) == ["Anu", "Bilal", "Mynah"]
    bilal.act("step-away")
    assert bilal.act("come-back").status_code == 200
    assert bilal.client.get("/play/", {"code": room.code}, follow=True).status_code == 200


def test_unlocking_lets_in_someone_who_was_kept_out_by_mistake():
    room, anu, dadi = table_of("Anu", "Dadi")
    anu.act("keep-out", who=dadi.participant.pk)
    anu.act("unlock")
    assert dadi.act("come-back").status_code == 403
    assert dadi.sit("Dadi").view()["me"]
    anu.act("lock")
    assert Phone(room).get().status_code == 403


def test_locking_shuts_out_a_visitor_who_has_already_lost_their_seat():
    _, anu, stranger = table_of("Anu", "Zed")
    anu.act("go-on-without", who=stranger.participant.pk)
    anu.act("lock")
    assert stranger.act("come-back").status_code == 403


def test_a_visitor_cannot_unlock_what_a_leagues_player_locked(league, family):
    room, stranger, second = table_of("Zed", "Zed too", league=league)
    anu = Phone(room, link_of=family["A"]).sit()
    anu.act("keep-out", who=stranger.participant.pk)
    assert [each.view()["may_lock"] for each in (anu, second)] == [True, False]
    assert second.act("unlock").status_code == 409
    assert Phone(room).get().status_code == 403


def test_a_newcomer_cannot_turn_out_those_who_were_there_first():
    _, anu, stranger = table_of("Anu", "Zed")
    assert [each.view()["may_keep_out"] for each in (anu, stranger)] == [
        [stranger.participant.pk],
        [],
    ]
    assert stranger.act("keep-out", who=anu.participant.pk).status_code == 409


@pytest.mark.slow
def test_a_leagues_players_outrank_a_visitor_and_get_into_a_locked_room(league, family, host):
    room, stranger = table_of("Zed", league=league)
    anu, bilal = (Phone(room, link_of=family[each]) for each in "AB")
    assert stranger.act("keep-out", who=anu.sit().participant.pk).status_code == 409
    assert anu.act("keep-out", who=stranger.participant.pk).status_code == 200
    assert anu.act("keep-out", who=bilal.sit().participant.pk).status_code == 409
    Phone(room, account=host).sit("Chandra")
    assert seated(room) == ["Bilal", "Anu", "Chandra"]


@pytest.mark.slow
def test_a_guest_is_kept_out_only_between_deals(league, family):
    room, _, zed = table_of("Someone else", "Zed", league=league)
    anu = Phone(room, link_of=family["A"]).sit()
    anu.act("vouch", who=zed.participant.pk)
    anu.act("deal", after=0)
    assert anu.act("keep-out", who=zed.participant.pk).status_code == 409
    play_until(room)
    assert anu.act("keep-out", who=zed.participant.pk).status_code == 200


def script_of(account):
    return Client(headers={"Authorization": f"Bearer {tokens.create(account=account, name='x')}"})


@pytest.mark.slow
@pytest.mark.postgres
@pytest.mark.parametrize("way", ["page", "API"])
def test_an_organiser_closes_a_room(league, family, host, host_client, clock, way):
    room, bilal, _ = room_with(*some(family, "BC"), league=league)
    anu = Phone(room, link_of=family["A"]).sit()
    play_a_deal(bilal)
    dealing.deal(by=bilal)
    make(on_turn(room))
    rooms_page, address = f"{league.get_absolute_url()}play/", f"{room.get_absolute_url()}close/"
    if way == "page":
        assert all(address in host_client.get(each).text for each in (rooms_page, anu.path))
        assert address not in anu.get().text
        assert "will not count" in host_client.get(address).text
        assert host_client.post(address).url == rooms_page
    else:
        assert script_of(host).delete(Program(room.code).path).status_code == 204
    answers = [anu.get(), anu.get("state/"), anu.act("come-back"), Program(room.code).get()]
    assert {each.status_code for each in answers} == {404}
    assert not any(room.code in anu.client.get(each).text for each in ("/", rooms_page))
    assert room.code not in host_client.get(rooms_page).text
    clock.passes(60)
    moves.finish_unwatched_deals()
    accuracy_jobs.appraise_some()
    assert (Deal.objects.count(), Appraisal.objects.count()) == (1, 3)


def test_nobody_else_closes_a_room(league, family, host, admin_user):
    (of_league, _), (of_nobody, _) = room_with(family["A"], league=league), room_with("Zed")
    other = Account.objects.create_user("other")
    for room, account in ((of_league, other), (of_nobody, host)):
        browser = Phone(room, account=account).client
        assert browser.post(f"{room.get_absolute_url()}close/").status_code == 403
        assert script_of(account).delete(Program(room.code).path).status_code == 403
        assert Client().delete(Program(room.code).path).status_code == 401
    assert not Room.objects.filter(is_closed=True).exists()
    assert script_of(admin_user).delete(Program(of_nobody.code).path).status_code == 204


@pytest.mark.slow
@pytest.mark.postgres
def test_an_idle_room_waits_until_its_deals_are_appraised(league, family, clock):
    _, anu, *_ = room_with(*some(family, "ABC"), league=league)
    play_a_deal(anu)
    clock.passes(2 * 24 * 3600)
    Room.objects.update(changed_at=timezone.now() - timedelta(days=2))
    assert rooms.expire() == 0
    accuracy_jobs.appraise_some()
    assert (rooms.expire(), Appraisal.objects.count()) == (1, 3)
