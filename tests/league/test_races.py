from threading import Event
from types import NoneType
from uuid import uuid4

import pytest

from league.accounts import invitations
from league.common.errors import Refusal
from league.common.names import parse_names
from league.leagues import new_league
from league.leagues.services import LeagueSettings
from league.models import Account, Invitation, League, Merge, Night, Report, Round
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.paper import typing_in
from league.nights.rounds import seats
from league.nights.rounds import services as rounds
from league.players import services as players
from league.players.merges import services as merges
from league.results import reports
from league.results.validation import StageIsPlayedOut
from league.seating import planner
from tests.league.helpers import Phone, lose, losers, minutes_pass, open_night, seated, some
from tests.league.imports.helpers import GRID, carry_out, plan
from tests.racing import PATIENCE, race

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow, pytest.mark.postgres]


@pytest.fixture
def night(family):
    return open_night(family, "ABCD", "EFG", most_tables=2)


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


def test_a_double_tap_on_a_new_leagues_button_starts_one_league(host):
    def start():
        return new_league.start(
            organiser=host,
            settings=LeagueSettings.usual("Ours"),
            names=parse_names("Ravi, Anu, Meera"),
            plays_now=True,
            form_id="the same",
            previous=None,
        )

    assert sorted(started.is_repeat for started in race(start, start)) == [False, True]
    assert (League.objects.count(), seated(Night.objects.get())) == (1, ["RAM"])


def test_two_hosts_seating_one_latecomer_seat_them_once(night, family):
    taken = race(*[lambda: attendance.arrive(night=fresh(night), players=some(family, "H"))] * 3)
    assert sorted(map(len, taken)) == [0, 0, 1]
    assert seated(night) == ["ABCD", "EFGH"]


def swap(round, family):
    rounds.swap(round=Round.objects.get(pk=round.pk), first=family["A"], second=family["G"])


def planned_for(night):
    return [seats.read(round).everyone for round in night.planned_rounds()]


def ids(family, who):
    return {player.pk for player in some(family, who)}


def test_a_swap_racing_an_arrival_is_kept(night, family):
    round = rounds.propose_in_order(night=night)
    swapped, _ = race(
        lambda: swap(round, family),
        lambda: attendance.arrive(night=fresh(night), players=some(family, "H")),
    )
    assert swapped is None
    assert seated(night, round) == ["GBCD", "EFAH"]
    assert planned_for(night) == [ids(family, "ABCDEFGH")] * 3


@pytest.mark.parametrize("replan", ["propose", "arrive"])
def test_a_swap_made_while_the_planner_runs_is_not_planned_over(night, family, monkeypatch, replan):
    round, plan, outcomes = rounds.propose_in_order(night=night), planner.plan, []

    def plan_and_be_overtaken(request):
        monkeypatch.setattr(planner, "plan", plan)
        outcomes.extend(race(lambda: swap(round, family)))
        return plan(request)

    monkeypatch.setattr(planner, "plan", plan_and_be_overtaken)
    if replan == "propose":
        with pytest.raises(Refusal, match="changed while"):
            rounds.propose(night=night, confirmed=True)
    else:
        attendance.arrive(night=night, players=some(family, "H"))
    assert outcomes == [None]
    assert seated(night, round) == ["GBCD", "EFA" if replan == "propose" else "EFAH"]


def test_two_arrivals_that_both_plan_again_leave_a_plan_for_both(night, family, monkeypatch):
    rounds.propose(night=night)
    plan, go_on, planning, side_by_side = planner.plan, Event(), [], []

    def plan_with_the_other(request):
        planning.append(request)
        if len(planning) == 2:
            go_on.set()
        go_on.wait(PATIENCE)
        side_by_side.append(len(planning))
        return plan(request)

    def arrive(who):
        try:
            return attendance.arrive(night=fresh(night), players=some(family, who))
        finally:
            go_on.set()

    monkeypatch.setattr(planner, "plan", plan_with_the_other)
    outcomes = race(lambda: arrive("H"), lambda: arrive("I"))
    assert side_by_side == [2, 2]
    assert [len(taken) for taken in outcomes] == [1, 1]
    assert sorted(map(len, seated(night))) == [4, 5]
    assert planned_for(night) == [ids(family, "ABCDEFGHI")] * 3


def test_a_slow_plan_does_not_replace_one_for_a_later_arrival(night, family, monkeypatch):
    rounds.propose(night=night)
    plan = planner.plan

    def plan_and_be_overtaken(request):
        monkeypatch.setattr(planner, "plan", plan)
        race(lambda: attendance.arrive(night=fresh(night), players=some(family, "I")))
        return plan(request)

    monkeypatch.setattr(planner, "plan", plan_and_be_overtaken)
    attendance.arrive(night=night, players=some(family, "H"))
    assert planned_for(night) == [ids(family, "ABCDEFGHI")] * 3


def test_a_sheet_and_a_tap_do_not_both_take_a_stages_last_deal(family, host):
    night = open_night(family, "ABCD", "EFG", format="knockout", deals_a_stage=2)
    lose(night, family, "A")
    minutes_pass()
    phone, stage = Phone(night), night.current_round()
    sheet = {"players": some(family, "ABCD"), "losers": some(family, "C"), "similar_deals_seen": 1}
    report, typed = race(
        lambda: phone.tap("B"),
        lambda: typing_in.type_in(
            night=fresh(night), round=stage, table=fresh(night).tables.first(), by=host, **sheet
        ),
    )
    outcome = losers(night), report.status, type(typed)
    assert outcome in [("AB", "counted", StageIsPlayedOut), ("AC", "overlaps", NoneType)]


def test_a_sheet_sent_twice_at_once_is_added_once(night, family, host):
    sheet = {"players": some(family, "ABC"), "losers": some(family, "AAB")}
    race(*[lambda: typing_in.type_in(night=fresh(night), by=host, **sheet)] * 2)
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


def test_a_merge_undone_twice_at_once_is_undone_once(night, family):
    lose(night, family, "A")
    merges.merge(source=family["A"], target=family["L"])
    lose(night, family, "L")
    results = race(*[lambda: merges.undo(merge=Merge.objects.get())] * 2)
    assert sum(isinstance(result, Refusal) for result in results) == 1
    assert (losers(night), seated(night)) == ("AL", ["ABCD", "EFG"])


def test_a_merge_racing_the_double_undo_of_an_earlier_one_strands_no_deal(night, family):
    lose(night, family, "A")
    merges.merge(source=family["A"], target=family["L"])
    *undos, merged = race(
        *[lambda: merges.undo(merge=Merge.objects.get(source=family["A"]))] * 2,
        lambda: merges.merge(source=family["L"], target=family["K"]),
    )
    assert isinstance(merged, Merge)
    outcome = losers(night), seated(night)[0], undos.count(None), Merge.objects.count()
    assert outcome in [("A", "ABCD", 1, 1), ("K", "KBCD", 0, 2)]


def test_two_merged_into_each_other_at_once_leave_one_person(family):
    race(
        lambda: merges.merge(source=family["K"], target=family["L"]),
        lambda: merges.merge(source=family["L"], target=family["K"]),
    )
    assert Merge.objects.count() == 1


def test_one_name_added_twice_at_once_makes_one_player(league):
    race(*[lambda: players.add(league=league, names=parse_names("Zoë"))] * 4)
    assert league.players.count() == 1


def test_the_set_up_link_makes_one_operator():
    link = invitations.set_up_invitation().pk

    def accept(name):
        invitations.accept(invitation=Invitation(pk=link), account=Account(username=name))

    race(lambda: accept("first"), lambda: accept("second"))
    assert list(Account.objects.values_list("is_superuser", flat=True)) == [True]
