"""What a phone is sent again when it polls, and what it keeps."""

import re
from html import unescape

import pytest

from league.models import Night
from league.names import Name
from league.services import attendance, nights, players
from league.views import live
from tests.league.helpers import Phone, open_night

pytestmark = pytest.mark.django_db


class Polling:
    def __init__(self, client, table):
        self.client, self.page = client, client.get(table.get_absolute_url()).text

    def is_sent(self):
        address = unescape(re.search('hx-get="([^"]*)', self.page)[1])
        answer = self.client.get(address, headers={"HX-Request": "true"}).text
        self.page = answer or self.page
        marks = {"buttons": 'class="losers"', "standings": "standings", "seating": 'class="ring'}
        return {part for part, mark in marks.items() if mark in answer}


@pytest.fixture
def night(family):
    return open_night(family, "ABCD", "EFG")


def test_a_phone_is_sent_only_the_parts_that_have_changed(client, night, family):
    phone = Polling(client, night.tables.first())
    assert phone.is_sent() == set()
    Phone(night, table=2).tap("E")
    assert phone.is_sent() == {"standings"}
    Phone(night, table=1).tap("A")
    assert phone.is_sent() == {"buttons", "standings"}
    attendance.arrive(night=night, players=[family["H"]])
    assert phone.is_sent() == {"buttons", "standings", "seating"}
    players.update(player=family["E"], name=Name("Eva"), is_guest=False, is_retired=False)
    assert phone.is_sent() == {"buttons", "standings", "seating"}
    nights.close(night=night)
    phone.is_sent()
    nights.reopen(night=night)
    assert phone.is_sent() == {"buttons", "standings", "seating"}


def test_a_reload_of_a_polls_address_is_the_whole_page(client, night):
    address = re.search('hx-get="([^"]*)', Polling(client, night.tables.first()).page)[1]
    Night.objects.update(version=999)
    page = client.get(unescape(address)).text
    assert 'class="losers"' in page
    assert 'class="ring' in page


def test_in_a_crowd_tables_take_turns_for_news_of_the_others(client, night, monkeypatch):
    monkeypatch.setattr(live, "_MOST_TABLES_SERVED_AT_ONCE", 1)
    phone = Polling(client, night.tables.first())
    Phone(night, table=2).tap("E")
    sent = []
    for second in range(0, 8, 2):
        monkeypatch.setattr(live, "time", lambda second=second: second)
        sent.append(phone.is_sent())
    assert sent == [set(), set(), set(), {"standings"}]

    monkeypatch.setattr(live, "time", lambda: 0)
    Phone(night, table=1).tap("A")
    assert phone.is_sent() == {"buttons", "standings"}
