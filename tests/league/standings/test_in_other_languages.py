from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import translation

from league.leagues import calendar
from league.models import Player
from league.standings import services as standings
from tests.league.helpers import FRIDAY, edit_league, new_season, played_night, some, words

pytestmark = [pytest.mark.django_db, pytest.mark.slow]


def test_each_reader_of_the_same_standings_has_their_own_language(host_client, league, family):
    (first,) = some(family, "A")
    Player.objects.filter(pk=first.pk).update(other_name="अनु", is_guest=True)
    played_night(family, "ABC", "AAB")

    def read(language):
        return words(
            host_client.get(league.get_absolute_url(), headers={"Accept-Language": language})
        )

    english, hindi = read("en"), read("hi")
    assert f"{first.name} guest" in english
    assert "lost 2 of 3" in english
    assert "अनु मेहमान" in hindi
    assert "3 में से 2 बार हार" in hindi
    assert read("en") == english


def test_equals_are_in_one_order_whoever_asks_first(league, family):
    Player.objects.filter(pk=some(family, "A")[0].pk).update(other_name="अनु")
    played_night(family, "ABC", "C")
    with translation.override("hi"):
        rows = standings.of_league(league)
    assert [row.who for row in rows] == list(some(family, "ABC"))


@pytest.mark.parametrize("language", ["pa", "ur", "hi"])
def test_a_sentence_about_chosen_deals_is_translated_whole(host_client, league, family, language):
    season = new_season(league, "2020", FRIDAY, FRIDAY + timedelta(days=7))
    played_night(family, "ABC", "AAB")
    for address in (some(family, "A")[0].get_absolute_url(), reverse("luck", args=[league.slug])):
        query = {"season": season.pk, "size": 3, "played": "table"}
        page = words(host_client.get(address, query, headers={"Accept-Language": language}))
        assert [each for each in ("lost", "usual", "only", "deals") if each in page] == []


def test_the_calendar_is_in_the_leagues_language(league, family):
    played_night(family, "ABC", "A")
    edit_league(league, language="hi")
    assert "महफ़िल" in calendar.feed(league).decode()


def test_the_settings_offer_the_language_and_the_stories(host_client, league):
    page = host_client.get(reverse("league-settings", args=[league.slug])).text
    assert 'name="language"' in page
    assert 'name="tells_unflattering_stories"' in page
