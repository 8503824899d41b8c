import random
from collections import Counter
from datetime import date, timedelta
from fractions import Fraction

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from pytest_django.asserts import assertContains, assertNotContains

from engine import Rules
from league.imports import undo_import
from league.players.merges import services as merges
from league.results import corrections
from league.standings import Standing, chart, deals_to_qualify, profiles, ranked, rating
from league.standings import services as standings
from tests.league.helpers import (
    FRIDAY,
    edit_league,
    edit_night,
    lose,
    new_league,
    open_night,
    some,
    words,
)
from tests.league.imports.helpers import GRID, bring_in, carry_out, cells, plan

pytestmark = [pytest.mark.django_db, pytest.mark.postgres]


@pytest.fixture
def sample(league):
    bring_in(league, GRID)
    return {player.name: player for player in league.players.all()}


def set_up(league, **settings):
    edit_league(league, rules=Rules(), **settings)


def test_the_sample_worked_out_on_paper(league, sample):
    # Four deals at a table of 4 in January, and four at a table of 5 in February and in March.
    rows = standings.of_league(league)
    assert [(row.rank, row.who.name, row.expected, row.score) for row in rows] == [
        (1, "Sam", Fraction(13, 5), 0),
        (2, "Anu", Fraction(13, 5), Fraction(15, 13)),
        (3, "Meera", Fraction(13, 5), Fraction(20, 13)),
        (None, "Nani", Fraction(8, 5), Fraction(5, 8)),
        (None, "Zoë", Fraction(4, 5), Fraction(5, 4)),
        (None, "Ravi", Fraction(9, 5), Fraction(5, 3)),
    ]


@pytest.mark.parametrize(
    ("ranking", "expected"),
    [
        ("score", "1Sam 2Nani 3Anu 4Zoë 5Meera 6Ravi"),
        ("rate", "1Sam 2Nani 3Anu 3Zoë 5Meera 6Ravi"),
        ("losses", "1Sam 2Nani 2Zoë 4Anu 4Ravi 6Meera"),
    ],
)
def test_a_league_chooses_its_ranking_and_page_and_export_agree(
    league, sample, host_client, ranking, expected
):
    set_up(league, ranking=ranking, deals_to_qualify=1)
    page = host_client.get("/leagues/family/").context["standings"]
    exported = cells(host_client.get("/leagues/family/standings.csv").text)[1:]
    assert " ".join(f"{row.rank}{row.who}" for row in page) == expected
    assert " ".join(rank + name for rank, name, *_ in exported) == expected


def test_scores_that_floats_would_split_share_a_rank():
    ten_tenths, one = sum([Fraction(1, 10)] * 10), Fraction(1)
    rows = ranked(
        [Standing("a", 10, 1, ten_tenths), Standing("b", 4, 1, one), Standing("c", 4, 2, one)]
    )
    assert [row.rank for row in rows] == [1, 1, 3]


@pytest.mark.parametrize(
    ("deals_played", "needed"),
    [([4, 30, 30], 10), ([4, 101, 102, 200], 26), ([2, 6, 9], 8), ([2, 5, 6, 9], 6), ([], 1)],
)
def test_the_deals_that_a_rank_needs(deals_played, needed):
    assert deals_to_qualify(deals_played) == needed


def test_a_night_ranks_everyone(league, family):
    night = open_night(family, "ABC", "DEF")
    lose(night, family, "A" * 12 + "D")
    assert None not in [row.rank for row in standings.of_night(night)]
    assert None in [row.rank for row in standings.of_league(league)]


def test_movement_is_since_before_the_last_night(league, sample):
    set_up(league, deals_to_qualify=1)
    # After February: Sam and Nani 0, Anu 2/1.8, Meera and Ravi 3/1.8. Zoë had not played.
    moved = {row.who.name: row.movement for row in standings.of_league(league)}
    assert moved == {"Sam": 0, "Nani": -1, "Anu": 0, "Zoë": None, "Meera": -1, "Ravi": -2}


def test_undated_deals_count_for_all_time_but_not_for_form_or_a_season(league, sample):
    bring_in(league, "Ravi,Sam,Kiran\n0,1,0\n0,1,0")
    rows = {row.who.name: row for row in standings.of_league(league)}
    assert (rows["Sam"].losses, rows["Sam"].form) == (2, ((False,) * 5, 12, 12))
    assert rows["Ravi"].form == ((False, False, False, True, True), 2, 3)
    assert rows["Kiran"].form is None
    season = league.seasons.create(name="All", starts_on=date(1900, 1, 1), ends_on=date(2100, 1, 1))
    assert standings.leaderboard(league, season=season).deals == 12


def test_a_season_has_its_champion_once_it_is_over(league, sample, host_client):
    past = league.seasons.create(
        name="Winter", starts_on=date(2026, 1, 16), ends_on=date(2026, 2, 20)
    )
    current = league.seasons.create(name="Ever", starts_on=past.starts_on, ends_on=date(2199, 1, 1))
    page = host_client.get(f"/leagues/family/?season={past.pk}")
    assertContains(page, "Champion of")
    # Nani lost nothing either, but played four deals of the eight that a rank needs.
    assert (page.context["board"].leaders, page.context["board"].deals) == ([sample["Sam"]], 8)
    assertNotContains(host_client.get(f"/leagues/family/?season={current.pk}"), "Champion")


def test_sorting_and_filters_live_in_the_address(league, sample, host_client):
    def names(query):
        rows = host_client.get(f"/leagues/family/?{query}").context["standings"]
        return " ".join(row.who.name for row in rows)

    assert names("sort=-losses") == "Meera Anu Ravi Nani Zoë Sam"
    assert names("sort=name&size=4") == "Anu Meera Ravi Sam"
    assertContains(host_client.get("/leagues/family/?size=4&sort=deals"), "?size=4&amp;sort=-deals")
    for query in ("size=x", "season=0", "player=1e9"):
        assert host_client.get(f"/leagues/family/?{query}").status_code == 404


def test_the_note_on_ranking_uses_the_readers_numbers(league, sample, host_client):
    page = host_client.get(f"/leagues/family/ranking/?player={sample['Ravi'].pk}")
    for line in ["4 ÷ 4 = 1.00", "4 ÷ 5 = 0.80", "3 ÷ 1.80 = 1.67", "deals for a rank"]:
        assertContains(page, line)


def test_the_chart_follows_losses_saved_night_by_night(league, sample):
    drawn = standings.leaderboard(league).chart(including=None)
    lines = {line.who.name: line for line in drawn.lines}
    assert lines["Meera"].values == pytest.approx([-1, -1.2, -1.4])
    assert lines["Zoë"].values == pytest.approx([0, 0, -0.2])
    labels = [line.label for line in drawn.lines]
    assert labels == sorted(set(labels))
    assert chart.TOP <= labels[0] < labels[-1] <= chart.BOTTOM


def test_a_long_season_is_thinned_to_days_that_end_on_the_last():
    days = [FRIDAY + timedelta(days=n) for n in range(101)]
    thinned = chart.thin_out(days)
    assert (len(thinned), thinned[-1]) == (17, days[-1])


def test_a_players_page(league, family, host_client):
    lose(open_night(family, "ABCD"), family, "AAB")
    lose(open_night(family, "ACB", date=FRIDAY + timedelta(days=7)), family, "AC")
    bring_in(league, "Anu,Bilal,Dev\n1,0,0")
    profile = profiles.Profile(family["A"], league.deals.counted())

    def figures(counts):
        return {key: (count.losses, count.deals) for key, count in counts.items()}

    bilal, chandra, dev = (player.pk for player in some(family, "BCD"))
    assert sorted(figures(profile.by_night).values()) == [(1, 1), (1, 2), (2, 3)]
    assert figures(profile.by_table_size) == {3: (2, 3), 4: (2, 3)}
    assert figures(profile.beside) == {bilal: (4, 6), chandra: (3, 5), dev: (3, 4)}
    assert [profile.their_losses[pk] for pk in (bilal, chandra, dev)] == [1, 1, 0]
    assert figures(profile.just_before) == {bilal: (2, 3), chandra: (1, 2)}
    assert figures(profile.just_after) == {dev: (2, 3), bilal: (1, 2)}
    page = words(host_client.get(family["A"].get_absolute_url()))
    assert "Playing just before Bilallost 2 of 3" in page


@pytest.mark.slow
def test_cached_standings_follow_every_kind_of_change(league, family, host, host_client):
    night, chance, done = open_night(family, "ABCD", "EFG"), random.Random(4), []
    lose(night, family, "AE")

    def any_deal():
        return chance.choice(league.deals.all())

    def correct():
        deal = any_deal()
        corrections.correct(deal=deal, loser=chance.choice(deal.players), by=host)

    def import_or_undo():
        undo_import.undo(record=done.pop()) if done else done.append(
            carry_out(league, plan(league, GRID))
        )

    def merge_and_undo():
        merge = merges.merge(source=family["G"], target=family["L"])
        check()
        merges.undo(merge=merge)

    def check():
        counted = league.deals.counted().filter(date__range=(season.starts_on, season.ends_on))
        losses, played = (
            Counter(each.loser for each in counted),
            Counter(p for each in counted for p in each.players),
        )
        page = host_client.get(f"/leagues/family/?season={season.pk}")
        shown = {row.who: (row.losses, row.deals) for row in page.context["standings"]}
        assert shown == {who: (losses[who], played[who]) for who in played}
        assert page.text.count('class="losses"') == len(played)

    season = league.seasons.create(name="Spring", starts_on=FRIDAY, ends_on=date(2026, 3, 1))
    changes = [
        lambda: lose(night, family, chance.choice("ABCDEFG")),
        correct,
        lambda: corrections.correct(deal=any_deal(), is_void=chance.random() < 0.5, by=host),
        lambda: edit_night(night, date=FRIDAY + timedelta(days=chance.randint(-1, 2))),
        import_or_undo,
        merge_and_undo,
    ]
    for change in chance.sample(changes * 4, 24):
        change()
        check()


def test_only_the_page_on_luck_fits_a_rating(league, family, host_client, monkeypatch):
    night = open_night(family, "ABC")
    monkeypatch.setattr(rating, "fit", lambda arrays: 1 / 0)
    lose(night, family, "A")
    for each in (league, night, night.tables.get(), family["A"]):
        assert host_client.get(each.get_absolute_url()).status_code == 200
    with pytest.raises(ZeroDivisionError):
        host_client.get("/leagues/family/luck/")


@pytest.mark.parametrize(
    "page", ["", "luck/", "head-to-head/", "players/{}/", "standings.csv", "deals.csv"]
)
@pytest.mark.slow
def test_the_number_of_queries_does_not_grow_with_the_league(host, host_client, page):
    def queries(players):
        league = new_league(f"Of {players}", organiser=host)
        rows = (f"{FRIDAY + timedelta(n)},P0/P{n + 1}/P{n + 2},P0" for n in range(players))
        bring_in(league, "\n".join(["Date,Players,Loser", *rows]))
        url = league.get_absolute_url() + page.format(league.players.first().pk)
        with CaptureQueriesContext(connection) as captured:
            assert host_client.get(url).status_code == 200
        return len(captured)

    assert queries(3) == queries(60)


def test_an_imported_date_has_standings_like_a_night(league, sample, host_client):
    assertContains(host_client.get("/leagues/family/nights/"), "?date=2026-03-27")
    rows = host_client.get("/leagues/family/?date=2026-03-27").context["standings"]
    assert [(row.rank, row.losses, row.deals) for row in rows] == [(1, 0, 4)] + [(2, 1, 4)] * 4
