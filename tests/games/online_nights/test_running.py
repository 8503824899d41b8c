"""A night with online tables goes from its lobby to its podium with no organiser."""

from datetime import timedelta

import pytest
from django.utils import timezone

from engine import Rules
from games.models import OnlineDeal, OnlineMove, Room
from games.online_nights import runner
from games.rooms import services as rooms
from league.demo import cousins
from league.leagues.seasons import services as seasons
from league.models import League
from league.nights import services as nights
from league.nights.rounds import seats
from league.nights.rounds import services as rounds
from league.results import corrections
from league.standings.who_won import decide
from tests.games.online_nights.helpers import (
    Screen,
    finish,
    finish_deals,
    on_turn,
    planned,
    play_out,
    rooms_of,
    step,
    under_way,
)
from tests.league.helpers import new_season, played_night, some

pytestmark = pytest.mark.slow


def starting_in(league, minutes):
    start = (timezone.now() + timedelta(minutes=minutes)).astimezone(league.zone)
    return {"date": start.date(), "starts_at": start.time()}


@pytest.mark.postgres
@pytest.mark.parametrize("format", ["mixer", "swiss"])
def test_rounds_follow_each_other_and_the_night_closes(league, family, clock, format):
    set_up = {"format": format, "round_count": 2, "deals_a_stage": 2}
    night, screens = under_way(league, some(family, "ABCDEFGH"), **set_up)
    first = screens["A"].view()
    assert len(first["hand"]) == 13
    assert first["night"]["heading"].startswith("Round 1")
    play_out(night, clock, until=lambda: night.current_round().number == 2)
    assert screens["A"].view()["room"] != first["room"]
    assert len(screens["A"].view()["hand"]) == 13
    play_out(night, clock)
    for round in night.started_rounds():
        assert round.deals_by_table() == {1: 2, 2: 2}
        for table, row in seats.by_table(round).items():
            deals = list(table.deals_in(round))
            assert [each.players for each in deals] == [[seat.player for seat in row]] * 2
            assert all(each.is_online and each.record for each in deals)
    assert decide(night).champions
    assert screens["A"].view()["night"] == {"go": night.get_absolute_url()}


@pytest.mark.parametrize("direction", ["clockwise", "anticlockwise"])
def test_a_table_plays_in_its_seats_order_and_by_the_nights_rules(league, family, clock, direction):
    rules = Rules(direction=direction)
    night, _ = under_way(league, some(family, "ABCD"), rules=rules, deals_a_stage=2)
    play_out(night, clock)
    for online, counted in zip(OnlineDeal.objects.all(), night.deals.all(), strict=True):
        people = online.room.participants.in_bulk()
        by_seat = [people[pk].player for pk in online.lineup]
        assert [by_seat[seat] for seat in rules.order_of_play(0, 4)] == counted.players
        assert (by_seat[online.dealer], online.rules) == (counted.dealer, rules)


def test_new_rules_apply_from_the_next_deal(league, family, clock):
    night, screens = under_way(league, some(family, "ABC"), deals_a_stage=2)
    old, new = night.rules, Rules(direction="anticlockwise", trump="thrown")
    nights.update(night=night, set_up=nights.SetUp.of(night).with_edits(rules=new))
    view = screens["A"].view()
    assert (view["direction"], bool(view["new_rules"])) == ("clockwise", True)
    play_out(night, clock)
    assert [Rules.from_dict(each.house_rules) for each in night.deals.all()] == [old, new]


def test_the_next_deal_and_round_wait_long_enough_to_be_seen(league, family, clock):
    night, screens = under_way(league, some(family, "ABC"), deals_a_stage=2, round_count=2)
    finish_deals(night)
    step(night, clock, runner.SECONDS_BETWEEN_DEALS - 1)
    assert "The next deal starts in a moment." in screens["A"].words()
    step(night, clock, 1)
    assert screens["A"].view()["deal"] == 2
    finish_deals(night)
    step(night, clock)
    step(night, clock, runner.SECONDS_BETWEEN_ROUNDS - 1)
    assert screens["A"].view()["night"]["seconds"] == pytest.approx(1, abs=0.01)
    assert "The next round starts in a moment." in screens["A"].words()
    assert "Tonight’s standings" in screens["A"].words()
    step(night, clock, 1.01)
    assert night.current_round().number == 2


def test_it_starts_on_time_with_those_who_have_arrived(league, family, clock):
    night = planned(league, some(family, "ABCD"), **starting_in(league, 10))
    screens = [Screen(night, family[each]) for each in "ABC"]
    for each in screens:
        response = each.client.get(f"/leagues/{league.slug}/my-page/", follow=True)
        assert response.redirect_chain == [(each.path, 302)]
    assert screens[0].view()["night"]["seconds"] == pytest.approx(600, abs=0.01)
    assert "3 of 4 have arrived" in screens[0].words()
    step(night, clock, 599)
    assert night.is_planned
    step(night, clock, 2)
    assert set(night.present()) == set(some(family, "ABC"))
    assert all(each.view()["hand"] for each in screens)


def test_someone_who_looked_in_long_ago_has_not_arrived(league, family, clock):
    night = planned(league, some(family, "ABCD"), **starting_in(league, 60))
    screens = [Screen(night, each).open() for each in some(family, "ABCD")]
    clock.passes(3500)
    for each in screens[:3]:
        each.press("still-here")
    step(night, clock, 101)
    assert set(night.present()) == set(some(family, "ABC"))


def test_a_knockout_waits_a_little_before_it_starts_with_its_final(league, family, clock):
    night = planned(league, some(family, "ABCDEF"), format="knockout", **starting_in(league, 1))
    for each in some(family, "ABC"):
        Screen(night, each).open()
    step(night, clock, 61)
    assert night.is_planned
    step(night, clock, 300)
    assert night.current_round().is_final


def test_a_latecomer_watches_and_then_plays_from_the_next_deal(league, family, clock):
    night, screens = under_way(league, some(family, "ABC"), deals_a_stage=2)
    late = Screen(night, family["D"]).open()
    assert "Join the game online" in late.words()
    assert late.press("join").status_code == 200
    assert "You will play from the next deal." in late.words()
    assert "hand" not in late.view()
    finish_deals(night)
    step(night, clock, runner.SECONDS_BETWEEN_DEALS)
    assert len(late.view()["hand"]) == len(screens["A"].view()["hand"]) == 13
    play_out(night, clock)
    assert [each.size for each in night.deals.all()] == [3, 4]


@pytest.mark.parametrize("counts", [False, True])
def test_two_play_with_a_bot_and_are_told_first_what_counts(league, family, clock, counts):
    League.objects.update(counts_deals_with_bots=counts)
    night = planned(league, some(family, "AB"), deals_a_stage=2, **starting_in(league, 1))
    anu, _ = (Screen(night, each).open() for each in some(family, "AB"))
    promise = "These deals count." if counts else "These deals do not count in the league."
    assert promise in anu.words()
    step(night, clock, 61)
    assert promise in anu.words()
    assert [each["is_bot"] for each in anu.view()["people"].values()] == [False, False, True]
    play_out(night, clock)
    assert (OnlineDeal.objects.count(), night.deals.count()) == (2, 2 if counts else 0)


@pytest.mark.postgres
def test_a_knockout_takes_everyone_to_its_final_and_breaks_a_tie(league, family, clock):
    set_up = {"format": "knockout", "loss_limit": 1, "deals_a_stage": 2, "deals_in_final": 1}
    night, screens = under_way(league, some(family, "ABCDEFGHI"), **set_up)
    play_out(night, clock, until=lambda: night.current_round().is_final)
    (final,), finalists = rooms_of(night), set(night.still_in())
    for screen in screens.values():
        view = screen.view()
        assert view["room"] == final.pk
        assert ("hand" in view) == ("address" in view) == (screen.player in finalists)
        assert ("You are knocked out" in screen.words()) != (screen.player in finalists)
    play_out(night, clock)
    assert len(decide(night).champions) == 1
    assert night.current_round().play_off_deals > 0


def finals_in_a_minute(league, family, finalists):
    today = league.tonight()
    played_night(family, finalists, finalists, date=today)
    League.objects.update(deals_to_qualify=1)
    season = new_season(league, "Now", today, today, finals_places=len(finalists))
    short = {"loss_limit": 1, "deals_a_stage": 1, "deals_in_final": 2}
    set_up = seasons.usual_finals(season).with_edits(**short, **starting_in(league, 1))
    return seasons.plan_finals(season=season, set_up=set_up.with_edits(venue="online"))


def test_a_seasons_finals_keep_a_place_for_a_late_finalist(league, family, clock):
    night = finals_in_a_minute(league, family, "ABCDEF")
    for each in some(family, "ABCDE"):
        Screen(night, each).open()
    outsider = Screen(night, family["G"]).open()
    assert "Only the season’s top players" in outsider.press("join").json()["message"]
    step(night, clock, 61)
    assert Screen(night, family["F"]).open().view()["hand"]
    play_out(night, clock)
    assert decide(night.finals_of).champions == decide(night).champions != []


def test_one_finalist_of_three_cannot_stop_the_finals_by_staying_away(league, family, clock):
    night = finals_in_a_minute(league, family, "ABC")
    screens = [Screen(night, each).open() for each in some(family, "AB")]
    step(night, clock, 61)
    assert night.is_planned
    step(night, clock, 300)
    assert len(screens[0].view()["hand_sizes"]) == 3


def test_reaching_the_loss_limit_ends_the_night(league, family, clock):
    set_up = {"ending": "losses", "loss_limit": 2, "deals_a_stage": 9}
    night, _ = under_way(league, some(family, "ABC"), **set_up)
    play_out(night, clock)
    losers = [each.loser for each in night.deals.all()]
    assert max(map(losers.count, losers)) == losers.count(losers[-1]) == 2


def test_a_cancelled_deal_is_played_again(league, family, clock):
    night, screens = under_way(league, some(family, "ABC"))
    finish_deals(night)
    step(night, clock)
    corrections.correct(deal=night.deals.get(), is_void=True, by=None)
    step(night, clock, runner.SECONDS_BETWEEN_ROUNDS)
    assert (night.is_closed, screens["A"].view()["deal"]) == (False, 2)
    play_out(night, clock)
    assert night.deals.counted().count() == 1


def test_a_corrected_knockout_waits_for_an_organiser(league, family, clock):
    set_up = {"format": "knockout", "loss_limit": 1, "deals_in_final": 1}
    night, screens = under_way(league, some(family, "ABCDEF"), **set_up)
    play_out(night, clock, until=lambda: night.current_round().number == 2)
    deal = night.deals.get()
    other = next(each for each in deal.players if each != deal.loser)
    corrections.correct(deal=deal, loser=other, by=None)
    finish_deals(night)
    for _ in range(3):
        step(night, clock, runner.SECONDS_BETWEEN_ROUNDS)
    assert night.current_round().number == 2
    assert "An organiser must check something" in screens["A"].words()


def test_a_deal_that_has_begun_is_finished_when_the_next_round_starts_early(league, family, clock):
    night, screens = under_way(league, some(family, "ABCDEFGH"), round_count=2)
    mover = on_turn(screens)
    mover.move()
    begun = Room.objects.get(pk=mover.view()["room"])
    rounds.start(round=night.planned_rounds().first())
    assert mover.view()["room"] == begun.pk
    for screen in screens.values():
        holds = OnlineDeal.objects.filter(
            room__round__number=2, room__participants__player=screen.player
        )
        assert screen.view()["room"] != begun.pk or not holds
    finish(begun)
    play_out(night, clock)
    assert [sum(each.deals_by_table().values()) for each in night.started_rounds()] == [1, 2]


def test_closing_the_night_stops_its_deals_and_reopening_pauses_it(league, family, clock):
    night, screens = under_way(league, some(family, "ABC"))
    mover = on_turn(screens)
    view = mover.view()
    nights.close(night=night)
    fields = {"deal": 1, "ply": 0, "move": view["legal_moves"][0]}
    assert mover.client.post(f"{view['address']}moves/", fields).status_code == 409
    nights.reopen(night=night)
    step(night, clock, 600)
    assert (night.is_paused, mover.view()["hand"]) == (True, view["hand"])
    assert not OnlineMove.objects.exists()


def test_a_paused_nights_rooms_outlast_a_week(league, family, clock):
    night, _ = under_way(league, some(family, "ABC"))
    clock.passes(7 * 86400)
    assert rooms.expire() == 0
    nights.close(night=night)
    assert rooms.expire() == 1


def test_a_visitor_joins_the_demos_night_and_bots_play_for_the_rest(client, clock):
    league = cousins.add()
    for _ in range(2):
        lobby = client.post(f"/leagues/{league.slug}/tour/online-night/", follow=True)
        night = league.nights.not_closed().get()
        assert lobby.request["PATH_INFO"] == f"/play/night/{night.pk}/"
        step(night, clock, 21)
        view = client.get(f"/play/night/{night.pk}/state/").json()
        assert len(view["hand"]) == 13
        assert [each["is_bot"] for each in view["people"].values()].count(False) == 1
        play_out(night, clock)
        assert night.deals.count() == 4
