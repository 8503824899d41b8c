from uuid import uuid4

import pytest

from league.common.errors import Refusal
from league.models import Report
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.results import corrections, reports
from tests.league.helpers import (
    Phone,
    initials,
    losers,
    minutes_pass,
    open_night,
    some,
    start_round,
    tally,
)

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]


@pytest.fixture
def night(family):
    return open_night(family, "ABCD", "EFG")


def settle(report, answer, host):
    reports.answer(report=report, answer=answer, phone=None, by=host)


def test_one_tap_makes_a_deal_with_its_own_players_seats_and_date(night):
    deal = Phone(night).tap("C").deal
    assert (deal.number, deal.date, deal.house_rules) == (1, night.date, night.house_rules)
    assert [(hand.player.name[0], hand.seat) for hand in deal.hands.all()] == list(
        zip("ABCD", range(4), strict=True)
    )
    assert tally(night) == {"A": (0, 1), "B": (0, 1), "C": (1, 1), "D": (0, 1)}


def test_a_tap_sent_twice_counts_once(night):
    phone, tap = Phone(night), uuid4()
    assert phone.tap("A", id=tap) == phone.tap("A", id=tap)
    assert losers(night) == "A"


def test_the_same_person_losing_twice_running_counts_twice(night):
    phone = Phone(night)
    phone.tap("A")
    phone.look().tap("A")
    assert losers(night) == "AA"


def test_taps_kept_while_offline_all_count(night):
    phone = Phone(night)
    for loser in "AAB":
        phone.tap(loser)
    assert losers(night) == "AAB"


def test_tables_do_not_get_in_each_others_way(night):
    first, second = Phone(night, 1), Phone(night, 2)
    assert [first.tap("A").status, second.tap("E").status] == ["counted", "counted"]


@pytest.mark.parametrize(("answer", "expected"), [("same", "A"), ("new", "AA")])
def test_a_second_phone_within_a_minute_is_asked(night, answer, expected):
    Phone(night).tap("A")
    second = Phone(night)
    report = second.tap("A")
    assert losers(night) == "A"
    assert reports.answers_to(report, phone=second.id, is_host=False) == ["same", "new"]
    second.answer(report, answer)
    assert losers(night) == expected
    assert not Report.objects.waiting().exists()


def test_a_second_phone_that_saw_the_last_deal_minutes_ago_is_not_asked(night):
    Phone(night).tap("A")
    minutes_pass(2)
    Phone(night).tap("A")
    assert losers(night) == "AA"


@pytest.mark.parametrize(
    ("recorded", "kept", "answers", "expected"),
    [
        ("AB", "ABC", [("A", "same"), ("B", "same")], "ABC"),
        ("B", "AB", [("B", "new"), ("B", "same")], "BA"),
        ("ADC", "ABC", [("A", "same"), ("D", "same"), ("C", "same")], "ADC"),
    ],
)
def test_a_phone_that_was_offline_is_asked_about_each_deal_it_missed_in_turn(
    night, recorded, kept, answers, expected
):
    online, offline = Phone(night), Phone(night)
    for loser in recorded:
        online.look().tap(loser)
    minutes_pass()
    backlog = [offline.tap(loser) for loser in kept]
    assert losers(night) == recorded
    for report, (rival, answer) in zip(backlog, answers, strict=False):
        report.refresh_from_db()
        assert (report.status, report.deal.loser.name[0]) == ("overlaps", rival)
        offline.answer(report, answer)
    assert losers(night) == expected


def test_a_phone_that_has_seen_every_deal_is_asked_about_the_latest(night):
    first = Phone(night)
    for loser in "AB":
        first.tap(loser)
    assert Phone(night).tap("A").deal.number == 2


def test_tapping_again_instead_of_answering_counts_nothing(night):
    Phone(night).tap("A")
    second = Phone(night)
    assert [second.tap("B").status for _ in range(2)] == ["overlaps", "queued"]
    assert losers(night) == "A"


@pytest.mark.parametrize("had_arrived", [True, False])
def test_a_tap_undone_while_offline_does_not_count_whether_or_not_it_had_arrived(
    night, had_arrived
):
    phone, tap = Phone(night), uuid4()
    if had_arrived:
        phone.tap("A", id=tap)
    assert phone.tap("A", id=tap, withdrawn=True).status == "discarded"
    phone.tap("A", id=tap)
    assert losers(night) == ""


@pytest.mark.parametrize(
    ("ruling", "expected"), [("discard", "A"), ("correct", "B"), ("count", "AB")]
)
def test_the_host_settles_a_disagreement(night, host, ruling, expected):
    first, second = Phone(night), Phone(night)
    first.tap("A")
    report = second.answer(second.tap("B"), "same")
    assert (report.status, losers(night)) == ("disputed", "A")
    with pytest.raises(Refusal):
        second.answer(report, "correct")
    settle(report, ruling, host)
    assert losers(night) == expected
    assert not Report.objects.waiting().exists()


def test_a_phone_cannot_answer_for_another_or_answer_twice(night):
    first, second = Phone(night), Phone(night)
    first.tap("A")
    report = second.tap("A")
    with pytest.raises(Refusal):
        first.answer(report, "new")
    second.answer(report, "new")
    with pytest.raises(Refusal):
        second.answer(report, "new")
    assert losers(night) == "AA"


def test_undo_voids_the_deal_and_a_late_retry_does_not_bring_it_back(night):
    phone, tap = Phone(night), uuid4()
    assert phone.undo(phone.tap("A", id=tap)) is None
    assert phone.tap("A", id=tap).status == "discarded"
    phone.look().tap("B")
    assert losers(night) == "B"


def test_a_phone_undoes_only_its_own_latest_uncorrected_tap(night, family, host):
    phone = Phone(night)
    older, latest = phone.tap("A"), phone.tap("B")
    for someone, report in [(phone, older), (Phone(night), latest)]:
        with pytest.raises(Refusal):
            someone.undo(report)
    corrections.correct(deal=latest.deal, loser=family["C"], by=host)
    with pytest.raises(Refusal):
        phone.undo(latest)
    assert losers(night) == "AC"


def test_a_deal_that_two_phones_reported_survives_one_undo(night):
    first, second = Phone(night), Phone(night)
    report = first.tap("A")
    second.answer(second.tap("A"), "same")
    assert first.undo(report) == report.deal
    assert losers(night) == "A"


def test_undoing_one_side_of_a_disagreement_lets_the_other_count(night):
    first, second = Phone(night), Phone(night)
    report = first.tap("A")
    second.answer(second.tap("B"), "same")
    first.undo(report)
    assert losers(night) == "B"


@pytest.mark.parametrize("change", ["leaver", "next round"])
def test_a_tap_from_before_a_reseating_waits_and_keeps_its_own_players(night, family, change):
    phone = Phone(night)
    if change == "leaver":
        attendance.leave(night=night, players=some(family, "D"))
    else:
        start_round(night, family, "AEFG", "BCD")
    report = phone.tap("D")
    assert (report.status, losers(night)) == ("reseated", "")
    phone.answer(report, "count")
    assert (initials(report.deal.players), report.deal.round.number) == ("ABCD", 1)
    assert tally(night)["D"] == (1, 1)


def test_a_tap_after_the_close_waits_for_the_host(night, host):
    phone = Phone(night)
    nights.close(night=night)
    report = phone.tap("A")
    assert (report.status, losers(night)) == ("late", "")
    with pytest.raises(Refusal):
        phone.answer(report, "count")
    settle(report, "count", host)
    assert losers(night) == "A"


@pytest.mark.slow
def test_the_deal_passes_round_and_skips_a_leaver(family):
    night = open_night(family, "ABCDE")
    phone, dealers = Phone(night), []
    for leaver in ["", "", "B", "", "", ""]:
        attendance.leave(night=night, players=some(family, leaver))
        dealers.append(phone.look().page.dealer)
        phone.tap("A")
    assert initials(dealers) == "ABCDEA"
