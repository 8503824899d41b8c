import json
from dataclasses import astuple, replace
from datetime import date, timedelta
from functools import cache

import pytest
from django.test import Client

from engine import Deal, Rules
from engine.replaying import before_each_move
from games.coach import engine_semaphore, puzzle_answers, puzzle_json, puzzles
from games.coach.choices import options_in
from games.models import DailyPuzzle, Participant, PuzzleAnswer, Visitor
from league.models import League
from league.players import services as players
from league.players.merges import services as merges
from tests.games.coach.helpers import TABLES
from tests.games.rooms.helpers import seen_by
from tests.games.solo.helpers import phone_of
from tests.league.helpers import edit_league

DAY = date(2026, 3, 1)


@cache
def a_puzzle(generate=puzzles.generate):
    return next(generate(Rules(), seed=1))


@pytest.fixture
def on(monkeypatch):
    """Sets the day, counted from DAY. Every day has the same position, which saves finding one."""
    monkeypatch.setattr(puzzles, "generate", lambda rules, seed: iter([a_puzzle()]))

    def set_day(number):
        monkeypatch.setattr(puzzle_answers, "today", lambda league: DAY + timedelta(days=number))

    set_day(0)
    return set_day


def answer(phone, *tries):
    """Each try is 0 for the best card, or 1 or 2 for a wrong one. Returns the page afterwards."""
    options = a_puzzle().options
    page = phone.get("/puzzle/", follow=True)
    for each in tries:
        card = [options.best, *options.mistakes][each]
        fields = {"puzzle": page.context["daily"].pk, "card": str(card)}
        page = phone.post(page.context["address"], fields, follow=True)
    return page


@pytest.mark.slow
@pytest.mark.parametrize("rules", [rules for _, rules in TABLES])
def test_one_card_is_clearly_best_and_habit_misses_it(rules):
    record, move, options = puzzle = next(puzzles.generate(rules, seed=1))
    loaded = puzzle_json.load(json.loads(json.dumps(puzzle_json.dump(puzzle))))
    assert (*loaded[:2], astuple(loaded.options)) == (record, move, astuple(options))
    best, runner_up, *_ = sorted(options.loses.values())
    assert runner_up - best >= puzzles.CLEAR_MARGIN
    deal = next(x for n, x in enumerate(before_each_move(record), 1) if n == move)
    assert deal.view(deal.turn) == options.view
    assert deal.suggest("steady") != options.best == deal.suggest("grandmaster")


@pytest.mark.slow
def test_an_answer_is_refused_if_deals_played_to_their_end_do_not_bear_it_out():
    deal = Deal.shuffled(4, seed=1)
    deal.play(deal.legal_moves[0])
    # Nothing much hangs on which card follows the ace of spades.
    options = replace(options_in(deal), best=deal.suggest("grandmaster"))
    assert len(options.loses) > 1
    assert not puzzles._is_confirmed(deal, options)


def test_the_home_page_shows_the_puzzle_without_the_engine(client, on, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(engine_semaphore, "engine_slot")
        assert "Try today’s puzzle" in client.get("/").text
    Client().get("/puzzle/")
    monkeypatch.delattr(engine_semaphore, "engine_slot")
    assert f'name="card" value="{a_puzzle().options.best}"' in client.get("/").text
    assert not Visitor.objects.exists()
    assert "Solved on the first try" in answer(client, 0).text


def test_there_are_two_tries_and_the_answer_is_hidden_until_the_last(client, on):
    page = answer(client, 1, 1)
    assert "one more try" in page.text
    assert "The best card is" not in page.text
    assert "The best card is" in answer(client, 2, 0).text
    assert not PuzzleAnswer.objects.get().is_solved


def test_a_streak_ends_with_a_failure_or_a_day_missed(client, on):
    streaks = []
    for day, tries in [(0, [0]), (1, [1]), (1, [0]), (2, [1, 2]), (3, [0]), (4, []), (5, [])]:
        on(day)
        history = answer(client, *tries).context["history"]
        streaks.append(history.streak)
    assert (streaks, history.best_streak) == ([1, 1, 2, 0, 1, 1, 0], 2)


def test_the_message_to_share_names_no_card_and_no_league(family, on):
    anu = phone_of(family["A"])
    answer(anu, 0)
    on(1)
    assert answer(anu, 1, 0).context["message"].splitlines() == [
        "Getaway puzzle, 2 March",
        "❌✅ Solved on the second try.",
        "🔥 2 days in a row",
        "http://testserver/puzzle/",
    ]


def test_bad_early_and_stale_forms_change_nothing(client, family, on):
    fields = {"puzzle": answer(client).context["daily"].pk, "card": str(a_puzzle().options.best)}
    client.post("/puzzle/", fields | {"card": "nonsense"})
    client.post("/puzzle/", fields | {"move": a_puzzle().move})
    client.post("/puzzle/", fields | {"who": family["A"].pk})
    on(1)
    client.post("/puzzle/", fields)
    assert (PuzzleAnswer.objects.count(), Participant.objects.count()) == (0, 0)


@pytest.mark.postgres
def test_a_league_sees_who_solved_it_through_merges_and_anonymity(league, family, host_client, on):
    def solvers():
        page = host_client.get(f"/leagues/{league.slug}/puzzle/")
        return [(each.player.pk, each.tries) for each in page.context["solvers"]]

    anu, bilal, chandra = (family[each] for each in "ABC")
    for player, tries in ((chandra, [1, 2]), (bilal, [1, 0]), (anu, [0])):
        answer(phone_of(player), *tries)
    answer(Client(), 0)
    assert solvers() == [(anu.pk, 1), (bilal.pk, 2)]
    assert "Solved on the first try" in phone_of(anu).get("/").text
    merge = merges.merge(source=anu, target=chandra)
    assert solvers() == [(bilal.pk, 2)]
    merges.undo(merge=merge)
    name = bilal.name
    assert name in phone_of(chandra).get("/").text
    players.make_anonymous(player=bilal)
    assert solvers() == [(anu.pk, 1), (bilal.pk, 2)]
    assert name not in phone_of(chandra).get("/").text


@pytest.mark.postgres
def test_a_change_of_rules_gives_no_second_puzzle_that_day(league, family, on):
    begun = answer(anu := phone_of(family["A"]), 1).context["daily"]
    League.objects.update(house_rules=Rules(trump="thrown").to_dict())
    assert answer(anu).context["daily"] == begun
    assert answer(phone_of(family["B"])).context["daily"].rules.trump == "thrown"


def test_a_worker_prepares_every_home_pages_puzzle_though_nobody_answers(league, family, on):
    edit_league(league, rules=Rules(trump="thrown"))
    phones = Client(), phone_of(family["A"])
    for day in (0, 30):
        on(day)
        for _ in range(5):
            puzzles.prepare_one()
        days = sorted((each.day - DAY).days for each in DailyPuzzle.objects.all())
        assert days == [day, day, day + 1, day + 1]
        assert all('name="card"' in phone.get("/").text for phone in phones)


def test_the_deal_can_be_finished_against_bots(client, on):
    fields = {"puzzle": answer(client, 0).context["daily"].pk, "move": a_puzzle().move}
    client.post("/puzzle/", fields)
    hand = seen_by(Participant.objects.get(bot=""))["hand"]
    assert hand == list(map(str, a_puzzle().options.view.hand))
