from datetime import timedelta

import pytest
from django.db.models import F

from league.live import loser_banner, tv_race
from league.models import Round
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.paper import typing_in
from tests.league.helpers import (
    Phone,
    edit_league,
    lose,
    open_night,
    played_night,
    some,
    start_round,
    words,
)

pytestmark = pytest.mark.django_db

HALL = ("ABC", "DEF", "GHI", "JKL")


def tv(client, night):
    return client.get(f"/tv/{night.tv_token}/")


@pytest.mark.postgres
def test_the_race_has_losses_runs_and_the_dealer(client, family):
    night = open_night(family, "ABCD")
    lose(night, family, "BAACC")
    lanes = tv_race.lanes(night.deals.all(), some(family, "ABCD"))
    assert [(each.player.name[0], each.losses, each.run) for each in lanes] == [
        *[("D", 0, 5), ("B", 1, 4), ("A", 2, 2), ("C", 2, 0)]
    ]
    assert "Bilal deals next got away 4 in a row" in words(tv(client, night))


def test_a_loser_has_a_moment_in_the_leagues_word_and_only_while_it_is_news(
    client, league, family, monkeypatch
):
    edit_league(league, loser_word="donkey")
    night = open_night(family, "ABC")
    lose(night, family, "B")
    pages = (f"/tv/{night.tv_token}/", night.tables.get().get_absolute_url())
    assert all("<bdi>Bilal</bdi> is the donkey!" in client.get(each).text for each in pages)
    monkeypatch.setattr(loser_banner, "BANNER_LASTS", timedelta(0))
    assert not any("is the donkey!" in client.get(each).text for each in pages)


def test_one_who_keeps_losing_is_comforted_and_not_teased(family):
    night = open_night(family, "ABC")
    said = [
        loser_banner.LoserBanner(lose(night, family, "A"), losses).words for losses in range(1, 8)
    ]
    assert not set(said[:2]) & set(said[2:])
    assert set(said[2:]) == set(loser_banner._COMFORTS)


@pytest.mark.parametrize(
    ("who", "losers", "champion", "loser"),
    [
        ("ABCD", "AAABBC", "Dev is the champion", "The night’s loser: Anu, with 3"),
        ("ABCD", "AB", "Chandra and Dev are the champions", "shared: Anu and Bilal, with 1 each"),
        ("ABCDEFGH", "A", "7 players share first place", "The night’s loser: Anu"),
        ("ABCDEF", "AAB", "4 players share first place", "Chandra Dev Esha Farah 1st"),
        ("ABCDE", "ABCD", "Esha is the champion", "4 players lost 1 each, so nobody"),
        ("ABC", "ABC", "Everyone is tied", "nobody lost"),
    ],
)
def test_a_closed_night_names_its_champion_and_loser(client, family, who, losers, champion, loser):
    night = played_night(family, who, losers)
    for page in (tv(client, night), client.get(night.tables.first().get_absolute_url())):
        assert champion in words(page)
        assert loser in words(page)


@pytest.mark.slow
def test_of_many_who_never_lost_those_who_played_most_are_best(host_client, family):
    night = open_night(family, *HALL)
    lose(night, family, "AAADGJ")
    nights.close(night=night)
    assert (
        "Best of the night: Bilal and Chandra\n" in host_client.get(night.get_absolute_url()).text
    )


def test_a_knockout_names_its_champion_as_the_final_ends(client, family):
    night = open_night(family, "ABC", format="knockout", deals_in_final=2)
    lose(night, family, "AC")
    assert "Bilal is the champion" in words(tv(client, night))


@pytest.mark.postgres
def test_a_halls_tv_lists_names_from_a_to_z_until_codes_are_asked_for(client, family):
    night = open_night(family, "LAC", "DEF", "BHI")
    assert "Anutable 1Bilaltable 3Chandratable 1Devtable 2" in words(tv(client, night))
    nights.show_codes(night=night, shown=True)
    assert 'class="qr"' in tv(client, night).text


@pytest.mark.slow
def test_the_host_sees_which_tables_are_behind_or_asking(host_client, family):
    night = open_night(family, *HALL)
    slow = Phone(night, 2)
    lose(night, family, "AAADDDGJJJ")
    slow.tap("E")
    attendance.leave(night=night, players=some(family, "L"))
    tiles = host_client.get(night.get_absolute_url()).context["tiles"]
    assert [each.flag for each in tiles] == ["", "asks", "behind", "few"]


@pytest.mark.slow
def test_the_clock_is_on_every_screen_and_starts_again_each_round(
    client, host_client, league, family
):
    night = open_night(family, "ABC", "DEF", round_minutes=20, date=league.tonight())
    pages = [f"/tv/{night.tv_token}/", night.tables.first().get_absolute_url()]
    pages += [night.get_absolute_url(), host_client.get(family["A"].personal_link()).url]

    def minutes_left():
        texts = (host_client.get(each).text.partition('data-seconds-left="')[2] for each in pages)
        return {round(int(text.partition('"')[0]) / 60) for text in texts}

    Round.objects.update(started_at=F("started_at") - timedelta(minutes=25))
    assert minutes_left() == {-5}
    start_round(night, family, "ABD", "CEF")
    assert minutes_left() == {20}


def test_a_sheet_from_an_earlier_round_reaches_the_tally_at_another_table(client, host, family):
    night = open_night(family, "ABC", "DEF")
    first, (one, two) = night.current_round(), night.tables.all()
    start_round(night, family, "BCD", "AEF")
    assert "Anulost 0" in words(client.get(two.get_absolute_url()))
    sheet = {"players": some(family, "ABC"), "losers": some(family, "AA")}
    typing_in.type_in(night=night, round=first, table=one, by=host, **sheet)
    assert "Anulost 2" in words(client.get(two.get_absolute_url()))


def test_one_lucky_deal_makes_no_champion(client, family):
    night = open_night(family, "ABCD")
    lose(night, family, "ABBCCDDD")
    attendance.arrive(night=night, players=some(family, "E"))
    attendance.deal_in_now(table=night.tables.get())
    lose(night, family, "D")
    nights.close(night=night)
    page = words(tv(client, night))
    assert "Anu is the champion" in page
    assert "played fewer deals" in page


@pytest.mark.slow
def test_a_final_has_a_tally_of_its_own_and_the_first_out_is_the_nights_loser(client, family):
    night = open_night(family, "ABCDE", format="knockout", loss_limit=2, deals_in_final=5)
    lose(night, family, "EEA")
    assert "Stage 1 is over" in words(tv(client, night))
    start_round(night, family, "ABCD")
    lose(night, family, "BCDDD")
    lanes = tv(client, night).context["lanes"]
    assert (lanes[0].player.name, lanes[0].losses) == ("Anu", 0)
    assert client.get(night.tables.get().get_absolute_url()).context["pad"].tally[0][1] == 0
    nights.close(night=night)
    assert "The night’s loser: Esha." in words(tv(client, night))
