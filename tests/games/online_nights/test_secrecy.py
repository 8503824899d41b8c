"""A night's event stream never carries a card that its viewer cannot see."""

import json
import re

import pytest
from django.test import Client

from games.rooms import seat_cookie
from getaway.serving.night_streams import _StreamState
from league.joining import devices
from league.leagues import services as leagues
from league.models import Device
from tests.games.online_nights.helpers import Screen, finish, on_turn, rooms_of, under_way
from tests.league.helpers import some

pytestmark = pytest.mark.slow


class Stream:
    """Opened with the cookie that a browser has now, and then kept open."""

    def __init__(self, night, client, path, query=""):
        key = client.cookies.get(seat_cookie.NIGHT_NAME)
        headers = [(b"cookie", f"{key.key}={key.value}".encode())] if key else []
        self.stream = _StreamState(night.pk, {"headers": headers, "query_string": query.encode()})
        self.client, self.address = client, f"{path}state/?{query}"

    def words(self):
        """All that it is sent, and all that its page fetches if told to look again."""
        return self.stream.read({}) + self.client.get(self.address).text


def stream_of(night, screen, query=""):
    return Stream(night, screen.client, screen.path, query)


def strings_in(text):
    return set(re.findall(r'"(\w+)"', text))


def test_no_hidden_card_reaches_a_rival_a_watcher_the_tv_or_a_replaced_phone(league, family, host):
    night, screens = under_way(league, some(family, "ABCDEFGH"))
    first, second = rooms_of(night)
    finish(first)
    playing = {name: each for name, each in screens.items() if each.view()["room"] == second.pk}
    finished = next(each for each in screens.values() if each not in playing.values())
    name, old_phone = next(iter(playing.items()))
    watch = f"watch={second.pk}"
    replaced = stream_of(night, old_phone, watch)
    assert json.loads(replaced.stream.read({}))["hand"] == old_phone.view()["hand"]
    playing[name] = Screen(night, old_phone.player).open()
    watchers = [
        replaced,
        stream_of(night, finished, watch),
        stream_of(night, Screen(night, family["K"]).open(), watch),
        stream_of(night, Screen(night, account=host).open(), watch),
        Stream(night, Client(), f"/tv/{night.tv_token}/table/", watch),
    ]
    seats = {name: stream_of(night, each) for name, each in playing.items()}
    unseen = {name: set(each.view()["hand"]) for name, each in playing.items()}
    for _ in range(5):
        hidden = set().union(*unseen.values())
        for each in watchers:
            words = each.words()
            assert f'"room": {second.pk}' in words
            assert not strings_in(words) & hidden
        for name, each in seats.items():
            assert strings_in(each.words()) & hidden == unseen[name]
        mover = on_turn(playing)
        unseen[mover.player.name[0]].discard(mover.view()["legal_moves"][0])
        mover.move()


@pytest.mark.parametrize("way", ["signs out", "has its link replaced", "is passed to a relative"])
def test_an_open_stream_loses_its_hand_with_its_right_to_it(league, family, way):
    night, screens = under_way(league, some(family, "ABC"))
    stream = stream_of(night, screens["A"])
    assert '"hand"' in stream.stream.read({})
    if way == "signs out":
        devices.sign_out(device=Device.objects.get(player=family["A"]))
    elif way == "has its link replaced":
        leagues.replace_every_link(league=league)
    else:
        screens["A"].client.get(family["K"].personal_link(), follow=True)
    assert stream.stream.read({}) == "null"
