from uuid import uuid4

import pytest

from league.accounts import invitations
from league.attendance import services as attendance
from league.common.errors import Refusal
from league.common.names import parse_names
from league.merges import services as merges
from league.models import Account, Invitation, League, Night, Report, Round
from league.nights import services as nights
from league.players import services as players
from league.results import reports, score_sheets
from league.rounds import services as rounds
from tests.league.helpers import Phone, losers, open_night, seated, some
from tests.league.sheets.helpers import GRID, carry_out, plan
from tests.racing import race

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def night(family):
    return open_night(family, "ABCD", "EFG")


def fresh(night):
    return Night.objects.get(pk=night.pk)


def test_one_tap_sent_many_times_at_once_counts_once(night):
    phone, tap = Phone(night), uuid4()
    results = race(*[lambda: phone.tap("A", id=tap)] * 6)
    assert {report.status for report in results} == {"counted"}
    assert losers(night) == "A"


def test_of_phones_tapping_at_once_one_counts_and_the_others_are_asked(night):
    phones = [Phone(night) for _ in range(6)]
    results = race(*[lambda phone=phone: phone.tap("A") for phone in phones])
    assert sorted(report.status for report in results) == ["counted"] + ["overlaps"] * 5
    assert losers(night) == "A"


def test_tables_recording_at_once_all_count(night):
    def play(phone, loser):
        return [phone.tap(loser).deal.number for _ in range(5)]

    first, second = Phone(night, 1), Phone(night, 2)
    assert race(lambda: play(first, "A"), lambda: play(second, "E")) == [[1, 2, 3, 4, 5]] * 2


def test_the_host_and_the_phone_answering_at_once_count_it_once(night, host):
    first, second = Phone(night), Phone(night)
    first.tap("A")
    tap = second.tap("B").pk
    results = race(
        lambda: second.answer(Report.objects.get(pk=tap), "new"),
        lambda: reports.answer(
            report=Report.objects.get(pk=tap), answer="count", phone=None, by=host
        ),
    )
    assert sum(isinstance(result, Refusal) for result in results) == 1
    assert losers(night) == "AB"


def test_a_tap_racing_the_close_is_counted_or_kept(night):
    phone = Phone(night)
    report, _ = race(lambda: phone.tap("A"), lambda: nights.close(night=fresh(night)))
    assert (report.status, losers(night)) in [("counted", "A"), ("late", "")]
    assert fresh(night).is_closed


def test_two_hosts_starting_the_next_round_start_one(night):
    round = rounds.propose_in_order(night=night)
    race(*[lambda: rounds.start(round=Round.objects.get(pk=round.pk))] * 3)
    assert night.current_round() == round


def test_two_hosts_seating_one_latecomer_seat_them_once(night, family):
    race(*[lambda: attendance.arrive(night=fresh(night), players=some(family, "H"))] * 3)
    assert seated(night) == ["ABCD", "EFGH"]


def test_a_sheet_sent_twice_at_once_is_added_once(night, family, host):
    sheet = {"players": some(family, "ABC"), "losers": some(family, "AAB")}
    race(*[lambda: score_sheets.type_in(night=fresh(night), by=host, **sheet)] * 2)
    assert losers(night) == "AAB"


def test_one_file_imported_twice_at_once_is_added_once(league):
    plans = [plan(League.objects.get(), GRID) for _ in range(2)]
    race(*[lambda each=each: carry_out(League.objects.get(), each) for each in plans])
    assert (league.deals.count(), league.players.count()) == (12, 6)


def test_a_merge_racing_a_tap_loses_nothing(night, family):
    phone = Phone(night)
    race(lambda: phone.tap("A"), lambda: merges.merge(source=family["A"], target=family["L"]))
    for report in Report.objects.waiting():
        phone.answer(report, "count")
    assert losers(night) == "L"


def test_one_name_added_twice_at_once_makes_one_player(league):
    race(*[lambda: players.add(league=league, names=parse_names("Zoë"))] * 4)
    assert league.players.count() == 1


def test_the_set_up_link_makes_one_operator():
    link = invitations.set_up_invitation().pk

    def accept(name):
        invitations.accept(invitation=Invitation(pk=link), account=Account(username=name))

    race(lambda: accept("first"), lambda: accept("second"))
    assert list(Account.objects.values_list("is_superuser", flat=True)) == [True]
