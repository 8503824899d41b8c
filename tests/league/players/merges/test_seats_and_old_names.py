"""Leela is a second entry for Anu."""

import pytest

from league.nights.attendance import services as attendance
from league.nights.rounds import seats
from league.players.merges import services as merges
from league.results import corrections
from tests.league.helpers import initials, lose, open_night, seated, some, start_round

pytestmark = pytest.mark.django_db


def merge(family):
    return merges.merge(source=family["L"], target=family["A"])


def test_an_undo_leaves_the_target_the_seats_that_they_had_before_leaving(family):
    night = open_night(family, "ABCD")
    first = night.current_round()
    lose(night, family, "A")
    start_round(night, family, "ABCD")
    attendance.tick(night=night, players=some(family, "BCDL"))
    merges.undo(merge=merge(family))
    assert (seated(night, first), seated(night)) == (["ABCD"], ["BCDL"])


def test_an_undo_sends_a_latecomer_whom_the_merge_dealt_in_back_to_waiting(family):
    night = open_night(family, "LBC", "ADEF")
    attendance.arrive(night=night, players=some(family, "G"))
    made, round = merge(family), night.current_round()
    assert not seats.waiting(round)
    merges.undo(merge=made)
    assert initials(seat.player for seat in seats.waiting(round)) == "G"


def test_correcting_a_void_deal_does_not_bring_an_old_name_back_to_the_night(family, host):
    night = open_night(family, "ABCL")
    deal = lose(night, family, "L")
    corrections.correct(deal=deal, is_void=True, by=host)
    merge(family)
    corrections.correct(deal=deal, loser=family["B"], by=host)
    assert initials(each.player for each in night.attendances.all()) == "ABC"
