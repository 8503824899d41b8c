"""What a phone is sent again when it polls, and what it keeps."""

import re
from html import unescape
from types import SimpleNamespace

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from league.attendance import services as attendance
from league.live import versions
from league.models import Night, Report
from league.nights import services as nights
from tests.league.helpers import (
    Phone,
    edit_player,
    open_night,
)

pytestmark = pytest.mark.django_db

JUST_TAPPED = {"Cache-Control": "no-cache"}


class Polling:
    def __init__(self, client, what):
        self.client, self.page = client, client.get(what.get_absolute_url()).text

    def poll(self, headers):
        address = unescape(re.search('hx-get="([^"]*)', self.page)[1])
        answer = self.client.get(address, headers={"HX-Request": "true", **headers})
        self.page = answer.text or self.page
        return answer

    def is_sent(self, headers=JUST_TAPPED):
        answer = self.poll(headers).text
        marks = {"buttons": 'class="losers"', "standings": "standings", "seating": 'class="ring'}
        return {part for part, mark in marks.items() if mark in answer}


@pytest.fixture
def night(family):
    return open_night(family, "ABCD", "EFG")


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(seconds=0)
    monkeypatch.setattr(versions, "time", lambda: clock.seconds)
    return clock


def test_a_phone_is_sent_only_the_parts_that_have_changed(client, night, family):
    phone = Polling(client, night.tables.first())
    assert phone.is_sent() == set()
    Phone(night, table=2).tap("E")
    assert phone.is_sent() == {"standings"}
    Phone(night, table=1).tap("A")
    assert phone.is_sent() == {"buttons", "standings"}
    attendance.arrive(night=night, players=[family["H"]])
    assert phone.is_sent() == {"buttons", "standings", "seating"}
    edit_player(family["E"], name="Eva")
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


def test_the_host_is_sent_only_the_buttons_that_have_changed(host_client, night, family):
    host = Polling(host_client, night)

    def tables_sent():
        return re.findall(r"Table (\d): who lost", host.poll({}).text)

    Phone(night, table=2).tap("E")
    assert tables_sent() == ["2"]
    attendance.arrive(night=night, players=[family["H"]])
    assert tables_sent() == ["1", "2"]


def test_polls_share_one_reading_for_a_moment(client, night, clock, django_assert_num_queries):
    first, second = (Polling(client, table) for table in night.tables.all())
    clock.seconds = 1
    with django_assert_num_queries(1):
        assert first.is_sent({}) == second.is_sent({}) == set()
    Phone(night, table=1).tap("A")
    assert second.is_sent({}) == set()
    clock.seconds = 1.25
    assert second.is_sent({}) == {"standings"}

    Phone(night, table=1).tap("A")
    assert first.is_sent(JUST_TAPPED) == {"buttons", "standings"}


def test_a_replaced_link_stops_working_for_polls_too(client, night, clock):
    table = night.tables.first()
    phone = Polling(client, table)
    nights.replace_table_link(table=table)
    assert phone.poll({}).text == ""
    clock.seconds = 0.25
    assert phone.poll({}).status_code == 404


def test_in_a_crowd_tables_take_turns_for_news_of_the_others(client, night, clock, monkeypatch):
    monkeypatch.setattr(versions, "_MOST_TABLES_SERVED_AT_ONCE", 1)
    phone = Polling(client, night.tables.first())
    Phone(night, table=2).tap("E")
    sent = []
    for clock.seconds in (2, 4, 6, 8):
        sent.append(phone.is_sent())
    assert sent == [set(), set(), set(), {"standings"}]

    clock.seconds = 10
    Phone(night, table=1).tap("A")
    assert phone.is_sent() == {"buttons", "standings"}


def test_browsers_are_told_apart_with_no_session(night, family):
    table = night.tables.first()
    mine, theirs = Client(), Client()
    theirs.get(table.get_absolute_url())
    page = mine.get(table.get_absolute_url()).text
    form = dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)', page))
    mine.post(f"{table.get_absolute_url()}reports/", form | {"loser": family["A"].pk})

    assert Report.objects.get().status == "counted"
    assert "Undo" in mine.get(table.get_absolute_url()).text
    assert "Undo" not in theirs.get(table.get_absolute_url()).text
    assert not Session.objects.exists()
