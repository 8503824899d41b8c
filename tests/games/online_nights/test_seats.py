"""Who holds a seat at an online night, and what everyone else is shown."""

import pytest
from django.test import Client

from games.models import Room
from games.online_nights import screen_state
from league.common.names import Name
from league.joining import devices
from league.models import Device
from league.nights import services as nights
from league.players import services as players
from league.players.merges import services as merges
from tests.games.online_nights.helpers import (
    Screen,
    finish,
    on_turn,
    planned,
    play_out,
    rooms_of,
    under_way,
)
from tests.league.helpers import some

pytestmark = pytest.mark.slow


@pytest.mark.postgres
def test_a_new_phone_gets_the_hand_in_mid_deal_and_the_old_one_loses_it(league, family):
    night, screens = under_way(league, some(family, "ABC"))
    old = on_turn(screens)
    before = old.view()
    new = Screen(night, old.player).open()
    assert new.view()["hand"] == before["hand"]
    assert "hand" not in old.view()
    assert "Play here instead" in old.words()
    fields = {"deal": 1, "ply": 0, "move": before["legal_moves"][0]}
    assert old.client.post(f"{before['address']}moves/", fields).status_code == 403
    assert new.move().status_code == 200
    assert len(old.open().view()["hand"]) == len(before["hand"]) - 1


def test_a_shared_phone_hides_the_hand_of_whoever_is_not_using_it(league, family):
    _, screens = under_way(league, some(family, "ABC"))
    address = screens["A"].view()["address"]
    screens["A"].client.get(family["D"].personal_link(), follow=False)
    assert "hand" not in screens["A"].view()
    assert "hand" not in screens["A"].client.get(f"{address}state/").json()


def test_a_phone_that_is_signed_out_sees_nothing(league, family):
    _, screens = under_way(league, some(family, "ABC"))
    address = screens["A"].view()["address"]
    devices.sign_out(device=Device.objects.get(player=family["A"]))
    assert screens["A"].client.get(f"{screens['A'].path}state/").status_code == 404
    assert "hand" not in screens["A"].client.get(f"{address}state/").json()


def test_watchers_and_the_tv_see_any_table_and_no_hand(league, family, host, clock):
    night, screens = under_way(league, some(family, "ABCDEFGH"))
    first, second = rooms_of(night)
    finish(first)
    clock.passes(screen_state.SECONDS_TO_SEE_WHO_LOST)
    finished = next(each for each in screens.values() if each.view()["room"] == first.pk)
    assert f"?watch={second.pk}" in finished.words()
    assert "1 table is still playing." in finished.words()
    views = [
        finished.view(watch=second.pk),
        Screen(night, account=host).view(),
        Screen(night, family["K"]).open().view(),
        Client().get(f"/tv/{night.tv_token}/table/state/").json(),
    ]
    for view in views:
        assert (view["room"], view["me"]) == (second.pk, None)
        assert not {"hand", "legal_moves", "address"} & view.keys()
    playing = next(each for each in screens.values() if each.view()["room"] == second.pk)
    assert playing.view(watch=first.pk)["room"] == second.pk
    old_link = f"/tv/{night.tv_token}/table/state/"
    nights.replace_tv_link(night=night)
    assert Client().get(old_link).status_code == 404


def test_only_members_are_given_the_video_call(league, family, host_client):
    night = planned(league, some(family, "AB"), call_link="https://call.example/family")
    member, viewer = Screen(night, family["A"]), Client()
    viewer.get(f"/v/{league.viewer_token}/")
    api = f"/api/v1/leagues/{league.slug}/nights/{night.pk}/"
    for path in (member.path, f"{member.path}state/", api, f"/tv/{night.tv_token}/table/"):
        assert night.call_link not in viewer.get(path).text
    assert night.call_link in member.client.get(member.path).text
    assert host_client.get(api).json()["call_link"] == night.call_link
    refused = host_client.patch(api, {"call_link": "ftp://call.example/"}, "application/json")
    assert refused.status_code == 400


def test_players_cannot_rearrange_a_nights_table(league, family):
    _, screens = under_way(league, some(family, "ABC"))
    fields = {"after": 1, "seats": 4, "seconds": 10, "pace": "fast"}
    for action in ("deal", "resize", "set-clock", "lock", "keep-out", "shuffle", "set-pace"):
        refused = screens["A"].act(action, who=screens["B"].view()["me"], **fields)
        assert "part of a night" in refused.json()["message"], action


def test_a_nights_room_has_no_seat_for_a_stranger(league, family):
    night, screens = under_way(league, some(family, "ABC"))
    (room,) = rooms_of(night)
    seats = f"/api/v1/rooms/{room.code}/seats/"
    assert Client().post(seats, {"name": "Zed"}, "application/json").status_code == 409
    assert Client().get(room.get_absolute_url(), follow=True).status_code == 404
    landed = screens["A"].client.get(room.get_absolute_url())
    assert landed["Location"] == f"{screens['A'].path}?watch={room.pk}"


def test_a_merge_and_anonymity_in_mid_deal_lose_nothing(league, family, clock):
    night, screens = under_way(league, some(family, "ABC"), deals_a_stage=2)
    hand = screens["A"].view()["hand"]
    (kept,) = players.add(league=league, names=[Name("Anuradha")]).new
    merges.merge(source=family["A"], target=kept)
    players.make_anonymous(player=family["B"])
    view = screens["A"].view()
    assert view["hand"] == hand
    assert "Bilal" not in str(view)
    play_out(night, clock)
    assert night.deals.count() >= 1
    assert all(kept in each.players for each in night.deals.all())


def test_deleting_a_night_deletes_its_rooms(league, family):
    night, screens = under_way(league, some(family, "ABC"))
    on_turn(screens).move()
    address = screens["A"].view()["address"]
    nights.delete(night=night)
    assert not Room.objects.exists()
    for path in (screens["A"].path, address):
        assert screens["A"].client.get(f"{path}state/").status_code == 404
