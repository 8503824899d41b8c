from datetime import date

import pytest
from django.urls import reverse

from league.common.errors import Refusal
from league.common.names import Name, make_name, parse_names, reads_the_same, tidy
from league.players import services as players
from tests.league.helpers import edit_league, edit_player, new_league, new_season
from tests.league.imports.helpers import bring_in, totals_of

ZERO_WIDTH = "\xad\u034f\u061c\u180e\u200b\u200c\u200d\u2060\u2063\ufe0f\U000e0041\U000e0100"
BLANK = "\u115f\u1160\u2800\u3164\uffa0"
WITH_JOINERS = ["क्\u200dषमा", "മോഹന്\u200d", "گل\u200cریز", "👩\u200d🍳", "❤\ufe0f", "1\ufe0f\u20e3"]
YEAR = date(2026, 1, 1), date(2026, 12, 31)


@pytest.mark.parametrize("hidden", ZERO_WIDTH, ids=ascii)
def test_a_character_of_no_width_makes_no_new_name(hidden):
    for text in (f"{hidden}Anu", f"A{hidden}nu", f"Anu{hidden}", f"{hidden} Anu {hidden}"):
        assert make_name(text, hidden) == Name("Anu")
    assert reads_the_same(f"ਅ{hidden}ਨੂ", "ਅਨੂ")


@pytest.mark.parametrize("hidden", BLANK + ZERO_WIDTH, ids=ascii)
def test_a_name_needs_something_visible(hidden):
    with pytest.raises(Refusal, match="needs a name"):
        make_name(f"{hidden} {hidden}")
    assert parse_names(f"Anu{hidden}\n{hidden}\nSam ({hidden}Junior)") == [
        Name("Anu"),
        Name("Sam", "Junior"),
    ]


@pytest.mark.postgres
@pytest.mark.parametrize("text", WITH_JOINERS, ids=ascii)
def test_joiners_are_kept_but_do_not_tell_two_people_apart(league, text):
    (added,) = players.add(league=league, names=parse_names(text)).new
    assert added.name == tidy(text) == text
    without = text.translate(dict.fromkeys(map(ord, "\u200c\u200d\ufe0f")))
    assert players.add(league=league, names=parse_names(without)) == ([], [added])


def test_the_players_page_adds_no_lookalike(league, family, host_client):
    page = reverse("players", args=[league.slug])
    answer = host_client.post(page, {"names": "A\xadnu"}, follow=True)
    assert "Already in the league: Anu" in answer.text
    assert "A player needs a name" in host_client.post(page, {"names": "\u3164"}).text
    assert league.players.count() == len(family)


def test_a_nickname_or_a_second_name_that_is_invisible_is_none(family):
    with pytest.raises(Refusal, match="already has Bilal"):
        edit_player(family["A"], name="Bilal", nickname="\u2800")
    edit_player(family["A"], other_name="\u3164")
    assert family["A"].other_name == ""


def test_leagues_and_seasons_follow_the_same_rule(league):
    new_season(league, "Spring", *YEAR)
    with pytest.raises(Refusal, match="already a season"):
        new_season(league, "Spr\xading", *YEAR)
    for attempt in (
        lambda: new_season(league, "\u2800", *YEAR),
        lambda: new_league("\u3164"),
        lambda: edit_league(league, loser_word="\u3164"),
    ):
        with pytest.raises(Refusal, match="cannot be blank"):
            attempt()


def test_an_import_adds_no_lookalike_and_takes_an_invisible_cell_for_empty(league, family):
    rows = [
        "Date,A\xadnu,Bilal\u3164,Chandra,Dev",
        "2026-01-02,1,0,0,\u2800",
        "\u3164,\u3164",
        "2026-01-09,0,1,0,0",
    ]
    assert bring_in(league, "\n".join(rows)) == (2, 0)
    assert totals_of(league) == {"Anu": (1, 2), "Bilal": (1, 2), "Chandra": (0, 2), "Dev": (0, 1)}
