"""A family goes on keeping its sheet, and imports it again."""

import json
import os
from datetime import date
from random import Random

import pytest
from django.utils import translation
from pytest_django.asserts import assertContains

from league.common.errors import Refusal
from league.imports import summaries, undo_import
from league.models import Change, Import, Player
from league.players import services as players
from league.players.merges import services as merges
from league.results import corrections
from tests.league.helpers import new_league
from tests.league.imports import layouts
from tests.league.imports.helpers import (
    GRID,
    TOTALS,
    as_csv,
    bring_in,
    carry_out,
    exported,
    plan,
    sample,
    totals_of,
)

pytestmark = [pytest.mark.django_db, pytest.mark.slow]

FIRST, LATER = (sample(f"losers/merged-dates{each}.xlsx") for each in ("", "-later"))
CORRECTED = GRID.replace("0,1,0,0", "0,0,1,0", 1)
ANOTHER_ROW = "2026-04-03,0,1,0,0,,\n"


def deals_of(league):
    deals = league.deals.counted().in_order_of_play().prefetch_related("loser", "hands__player")
    return [(deal.date, str(deal.loser), sorted(map(str, deal.players))) for deal in deals]


def as_if_new(content, answers=None):
    bring_in(fresh := new_league("Fresh", organiser=None), content, answers)
    return deals_of(fresh)


@pytest.mark.postgres
def test_a_later_copy_corrects_one_deal_and_adds_six_and_its_undo_puts_all_back(league):
    bring_in(league, FIRST)
    before = deals_of(league)
    assert (len(before), all(day for day, *_ in before)) == (140, True)

    preview = plan(league, LATER)
    assert preview.counts == {
        "deals": 6,
        "players": 0,
        "already_there": 140,
        "changed": 1,
        "gone": 0,
    }
    assert summaries.changes(preview) == ["Row 7 of 2025: Nani lost, not Sam (Little)."]
    record = carry_out(league, preview)
    assert deals_of(league) == as_if_new(LATER)
    assert not plan(league, LATER).has_work
    assert not plan(league, FIRST).has_work  # an old copy undoes no correction

    undo_import.undo(record=record)
    assert (deals_of(league), Change.objects.count()) == (before, 0)


def test_deals_that_an_earlier_release_left_undated_are_there_already_and_get_dates(league):
    bring_in(league, FIRST)
    firsts = {deal.date: deal.pk for deal in league.deals.reverse()}
    league.deals.exclude(pk__in=firsts.values()).update(date=None, imported_date=None)
    assert league.deals.filter(date=None).count() == 122
    assert bring_in(league, LATER) == (6, 140)
    assert deals_of(league) == as_if_new(LATER)


def test_dates_that_were_left_out_can_be_given_their_year_later(league):
    sheet = sample("dates-without-year.csv")
    assert [bring_in(league, sheet, each) for each in ({}, {"year": "2025"})] == [(12, 0), (0, 12)]
    assert {day for day, *_ in deals_of(league)} == {date(2025, 3, day) for day in (14, 21, 28)}
    undo_import.undo(record=league.imports.first())
    assert [day for day, *_ in deals_of(league)] == [None] * 12


def test_a_sheet_that_was_read_the_wrong_way_up_is_mended_by_importing_it_again(league):
    sheet = sample("points-grid.csv")
    bring_in(league, sheet, {"lost": "highest"})
    assert bring_in(league, sheet, {"lost": "lowest"}) == (0, 12)
    assert deals_of(league) == as_if_new(sheet, {"lost": "lowest"})


@pytest.mark.parametrize("is_dated", [True, False], ids=["dated", "undated"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("TEST_SHEET_SEEDS", "8"))))
def test_after_any_edits_the_league_has_what_the_sheet_has(league, seed, is_dated):
    def sheet():
        rows = layouts.places(deals)
        return as_csv(layouts.beside(layouts.dated("Date", str)(deals), rows) if is_dated else rows)

    dice = Random(seed)
    *deals, spare = sorted(layouts.random_deals(dice) + layouts.random_deals(dice))
    bring_in(league, sheet())
    for edit in dice.sample(["loser", "drop", "add", "insert", "absent"], 5):
        index = dice.randrange(len(deals))
        day, order = deals[index]
        deals[index : index + 1] = {
            "loser": [layouts.Deal(day, order[::-1])],
            "drop": [],
            "add": [deals[index]],
            "insert": [layouts.Deal(day, spare.order), deals[index]],
            "absent": [layouts.Deal(day, order[-3:])],
        }[edit]
        deals += [spare] * (edit == "add")
        bring_in(league, sheet(), {"gone": "void"})
        wanted = [(day if is_dated else None, order[-1], sorted(order)) for day, order in deals]
        assert sorted(deals_of(league), key=str) == sorted(wanted, key=str), edit


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (("0,1,0,0", "0,0,1,0"), "Row 2: Sam lost, not Meera."),
        (
            ("2026-01-16", "2026-01-17"),
            "Row 2: The date is now 17 January 2026. It was 16 January 2026.",
        ),
        (("0,1,0,0,,", "0,1,,0,0,"), "Row 2: Nani played too. Sam did not play."),
    ],
)
def test_a_changed_row_is_shown_and_may_be_followed_left_or_added(league, edit, said):
    bring_in(league, GRID)
    sheet, before = GRID.replace(*edit, 1), deals_of(league)
    assert summaries.changes(plan(league, sheet))[0] == said
    assert not plan(league, sheet, {"changed": "keep"}).has_work
    assert plan(league, sheet, {"changed": "add"}).new_results

    record = carry_out(league, plan(league, sheet))
    assert deals_of(league) == as_if_new(sheet)
    undo_import.undo(record=record)
    assert (deals_of(league), league.players.count()) == (before, 6)


def test_a_heading_that_is_renamed_is_the_same_player_unless_told_otherwise(league):
    bring_in(league, GRID)
    sheet = GRID.replace("Sam", "Bunty") + ANOTHER_ROW
    assert plan(league, sheet, {"name-bunty": "separate"}).counts["changed"] == 12
    assert (bring_in(league, sheet), totals_of(league)["Sam"]) == ((1, 12), (0, 13))
    assert list(plan(league, sheet).inquiry.questions) == ["mark-1"]


def test_a_row_that_has_gone_still_counts_unless_it_is_voided(league):
    bring_in(league, GRID)
    shorter = "\n".join(GRID.splitlines()[:-1])
    assert summaries.gone(plan(league, shorter))[0].count("lost, on 27 March 2026.") == 1
    assert not plan(league, shorter).has_work
    record = carry_out(league, plan(league, shorter, {"gone": "void"}))
    assert league.deals.counted().count() == 11
    undo_import.undo(record=record)
    assert totals_of(league) == TOTALS


def test_another_file_of_the_same_night_changes_nothing_unasked(league):
    bring_in(league, "Date,A,B,C\n2026-01-16,1,0,0\n2026-01-16,1,0,0")
    assert bring_in(league, "Date,A,B,C\n2026-01-16,0,1,0") == (1, 0)
    assert totals_of(league) == {"A": (2, 3), "B": (1, 3), "C": (0, 3)}


def test_a_sheet_that_drops_its_old_nights_does_not_move_them(league):
    def nights(*days):
        return "Date,A,B,C\n" + "".join(f"2026-01-{day},1,0,0\n" for day in days)

    bring_in(league, nights(10, 11, 12))
    assert bring_in(league, nights(11, 12, 13)) == (1, 2)
    assert [day.day for day, *_ in deals_of(league)] == [10, 11, 12, 13]


def test_a_correction_on_the_site_outlasts_the_sheets_and_its_undo(league, host):
    bring_in(league, GRID)
    record = carry_out(league, plan(league, CORRECTED))
    deal = league.deals.first()
    corrections.correct(deal=deal, loser=league.players.get(name="Anu"), by=host)
    preview = plan(league, CORRECTED)
    (remark,) = preview.inquiry.remarks
    assert (preview.has_work, "stays as it is" in remark) == (False, True)
    undo_import.undo(record=record)
    assert league.deals.first().loser.name == "Anu"


def test_a_correction_made_while_the_preview_is_open_is_not_overwritten(league, host):
    bring_in(league, GRID)
    preview = plan(league, CORRECTED + ANOTHER_ROW)
    corrections.correct(deal=league.deals.first(), is_void=True, by=host)
    with pytest.raises(Refusal, match="changed meanwhile"):
        carry_out(league, preview)
    assert league.deals.count() == 12


def test_a_correction_is_taken_back_through_a_merge(league):
    bring_in(league, GRID)
    record = carry_out(league, plan(league, CORRECTED))
    mira = players.create(league=league, details=players.PlayerDetails(name="Mira"))
    merges.merge(source=league.players.get(name="Meera"), target=mira)
    undo_import.undo(record=record)
    assert totals_of(league)["Mira"] == TOTALS["Meera"]


def test_undoing_an_import_keeps_what_a_later_one_also_held(league):
    only_in_the_first = "2025-12-05,1,0,0,0,,\n"
    first = carry_out(league, plan(league, GRID + only_in_the_first))
    later = carry_out(league, plan(league, CORRECTED + ANOTHER_ROW))
    undo_import.undo(record=first)
    assert deals_of(league) == as_if_new(CORRECTED + ANOTHER_ROW)
    assert not plan(league, CORRECTED + ANOTHER_ROW).has_work
    undo_import.undo(record=later)
    assert (league.deals.count(), league.players.count()) == (0, 0)


def test_answers_are_remembered_for_the_same_sheet_and_hold_no_names(league):
    sheet = "Date,Ann,Bob,Cyd,Dot,Tip\n3/4,9,5,0,7,2\n3/4,9,0,0,7,5\n5/4,1,1,8,9,3\n"
    answers = {"lost": "lowest", "year": "2025", "dates": "day-first", "meaning-tip": "nothing"}
    bring_in(league, sheet, answers | {"row-3": "Bob", "ties": "skip"})
    grown = sheet.replace(",Tip", ",Tip,Eve") + "6/4,3,8,9,4,0,1\n"
    assert bring_in(league, grown) == (1, 2)
    assert deals_of(league)[-1] == (date(2025, 4, 6), "Eve", ["Ann", "Bob", "Cyd", "Dot", "Eve"])
    assert "bob" not in json.dumps(list(Import.objects.values_list("answers"))).casefold()

    next_year = plan(league, "Date,Ann,Bob,Cyd\n13/1,9,5,0\n")
    assert [each.key for each in next_year.inquiry.unanswered] == ["year"]


def test_answers_given_in_urdu_are_remembered_in_english(league):
    def keys(preview):
        return {key: list(each.options) for key, each in preview.inquiry.questions.items()}

    bring_in(league, "Date,Ann,Bob,Cyd\n2025-01-03,1,2,3\n")
    league.players.filter(name="Bob").update(other_name="باب")
    sheet = "Date,Loser\n3/4/2025,Ann\n3/4/2025,Bob & Cyd\nsoon,Cyd\n"
    answers = {
        "players": "Ann, Bob, Cyd",
        "dates": "day-first",
        "bad-dates": "skip",
        "row-3": "Bob",
    }
    with translation.override("ur"):
        in_urdu = plan(league, sheet, answers)
        carry_out(league, in_urdu)

    in_english = plan(league, sheet)
    questions = in_english.inquiry.questions
    assert {key: each.answer for key, each in questions.items() if each.is_remembered} == answers
    assert (keys(in_english), in_english.has_work) == (keys(in_urdu), False)
    assert in_english.inquiry.memory == in_urdu.inquiry.memory
    assert questions["row-3"].text.startswith("Row 3: A deal has one loser")
    assert "Row" not in in_urdu.inquiry.questions["row-3"].text


def test_an_answer_about_points_does_not_turn_a_sheet_of_places_upside_down(league):
    bring_in(league, sample("points-grid.csv"), {"lost": "lowest"})
    assert plan(league, sample("places-grid.csv")).counts["already_there"] == 12
    assert plan(league, sample("places-grid.csv")).inquiry.reading.endswith("last place lost.")


def test_a_row_that_was_put_back_is_known_by_what_it_says_and_not_by_its_number(league):
    deals, total = "Ann,Bo,Cy\n9,5,2\n6,1,10\n0,8,3\n", "15,14,15\n"
    answers = {"lost": "lowest", "ties": "skip"}
    assert bring_in(league, deals + total, answers | {"row-5": "deal"}) == (4, 0)
    assert len(plan(league, deals + total).results) == 4
    assert len(plan(league, deals.replace("0,8,3", "4,8,3") + "19,14,15").results) == 3


def test_who_played_is_remembered(league):
    sheet = sample("losers/date-and-loser.csv")
    bring_in(league, sheet, {"players": "Ravi, Anu, Sam, Meera"})
    assert bring_in(league, sheet + b"2026-01-30,Anu\n") == (1, 4)
    assert totals_of(league)["Meera"] == (0, 5)


def test_a_date_is_corrected_for_one_deal_or_its_day_and_its_row_is_still_known(
    league, host_client
):
    bring_in(league, GRID)
    page = league.deals.first().get_absolute_url()
    assertContains(host_client.post(page, {"form": "date", "date": "0226-01-09"}), "Check the year")
    host_client.post(page, {"form": "date", "date": "2026-01-09", "whole_day": "on"})
    host_client.post(page, {"form": "date", "date": ""})
    assert [day and day.day for day, *_ in deals_of(league)[:5]] == [None, 9, 9, 9, 20]
    assertContains(host_client.get(page), "Date: 9 January 2026 (was 16 January 2026).")
    assert not plan(league, GRID).has_work


def with_guests(is_anonymous=True):
    export = json.loads(sample("bgstats-ranks.json"))
    for guest in export["players"][2:]:
        guest |= {"name": "Anonymous player", "isAnonymous": is_anonymous}
    for score in (score for play in export["plays"] for score in play["playerScores"]):
        score["playerRefId"] = min(score["playerRefId"], 3)
    return json.dumps(export)


def test_anonymous_guests_fill_the_table_and_are_never_ranked(league, host_client):
    assert plan(league, with_guests()).counts["players"] == 2
    bring_in(league, with_guests())
    bring_in(copy := new_league("Copy", organiser=None), exported(league, "csv"))
    assert totals_of(league) == totals_of(copy) == {"Anu": (0, 12), "Bilal": (1, 12)}
    rows = host_client.get("/api/v1/leagues/family/standings/").json()["results"]
    assert rows[0]["expected_losses"] == 9 / 4 + 3 / 3
    anu = league.players.get(name="Anu")
    for page in ("/leagues/family/", "/leagues/family/luck/", anu.get_absolute_url()):
        assert b"Anonymous" not in host_client.get(page).content
    assert [each.name for each in league.players.active()] == ["Anu", "Bilal"]


def test_guests_who_were_ranked_by_an_earlier_release_are_so_no_more(league):
    bring_in(league, with_guests(is_anonymous=False))
    assert bring_in(league, with_guests()) == (0, 12)
    assert (list(totals_of(league)), Player.objects.count()) == (["Anu", "Bilal"], 4)


def test_pasted_rows_are_previewed_as_deals_and_a_column_is_changed_by_hand(league, host_client):
    rows = "\tAnu\tRavi\t<b>Sam\r\n16/01/2026\t2\t1\t3\r\n16/01/2026\t1\t2\t3\r\n"
    preview = host_client.post("/leagues/family/imports/", {"rows": rows}, follow=True)
    assertContains(preview, "The player in last place lost.")
    assertContains(preview, "&lt;b&gt;Sam lost, on 16 January 2026. Ravi, then Anu got away.")

    sent = {"answer-meaning-<b>sam": "nothing", "add": 2}
    url, seen = preview.request["PATH_INFO"], preview.context["preview"].fingerprint
    again = host_client.post(url, sent | {"seen": seen})
    assertContains(again, "Anu lost, on 16 January 2026.")
    assert not league.deals.exists()
    host_client.post(url, sent | {"seen": again.context["preview"].fingerprint})
    assert totals_of(league) == {"Anu": (1, 2), "Ravi": (1, 2)}


def test_rows_that_cannot_be_read_stay_in_their_box(league, host_client):
    response = host_client.post("/leagues/family/imports/", {"rows": "Anu lost twice"}, follow=True)
    assertContains(response, "No results were found")
    assertContains(response, "Anu lost twice</textarea>")


def test_a_short_sheet_that_is_corrected_is_not_added_again(league):
    sheet = "Date,Anu,Ravi,Sam\n2026-01-02,1,0,0\n2026-01-02,0,1,0\n"
    sheet += "2026-01-08,0,0,1\n2026-01-08,1,0,0"
    bring_in(league, sheet)
    assert bring_in(league, sheet.replace("01-08", "01-09")) == (0, 4)
    forgotten = "Date,Anu,Ravi,Sam,Zoe\n2026-01-02,1,0,0,0\n2026-01-02,0,1,0,0\n2026-01-09,0,0,1,"
    assert [each.key for each in plan(league, forgotten).inquiry.unanswered] == ["changed"]
