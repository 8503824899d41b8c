from datetime import date, timedelta

import pytest

from engine.replaying import before_each_move
from games.coach import puzzles
from games.models import Participant
from league.models import League
from tests.games.coach.helpers import TABLES
from tests.games.rooms.helpers import seen_by


@pytest.fixture
def on(monkeypatch):
    return lambda day: monkeypatch.setattr(League, "tonight", lambda league: day)


@pytest.mark.slow
@pytest.mark.parametrize("rules", [rules for _, rules in TABLES])
def test_one_card_is_clearly_best_and_habit_misses_it(rules):
    record, move, options = next(puzzles.drawn(rules, seed=1))
    best, runner_up, *_ = sorted(options.loses.values())
    assert runner_up - best >= puzzles.CLEAR_MARGIN
    deal = next(x for n, x in enumerate(before_each_move(record), 1) if n == move)
    assert deal.view(deal.turn) == options.view
    assert deal.suggest("steady") != options.best


def test_a_league_has_one_puzzle_a_day_even_after_a_restart(league, on):
    on(day := date(2026, 3, 1))
    first = puzzles.of_today(league)
    puzzles._puzzle.cache_clear()
    assert puzzles.of_today(league) == first
    on(day + timedelta(days=1))
    assert puzzles.of_today(league) != first


def test_an_answer_is_judged_unless_it_is_to_yesterdays(league, host_client, on):
    on(day := date(2026, 3, 1))
    options, address = puzzles.of_today(league).options, f"/leagues/{league.slug}/puzzle/"

    def page(card, day=day):
        return host_client.get(address, {"card": str(card), "day": day}).text

    assert "That is the one" in page(options.best)
    assert "Not quite" in page(options.mistakes[0])
    for unanswered in (page("nonsense"), page(options.best, day - timedelta(days=1))):
        assert "Which card" in unanswered
        assert "Chance of losing" not in unanswered
    move = puzzles.of_today(league).move
    host_client.post(address, {"move": move, "day": day - timedelta(days=1)})
    assert not Participant.objects.exists()
    host_client.post(address, {"move": move, "day": day})
    assert seen_by(Participant.objects.get(bot=""))["hand"] == list(map(str, options.view.hand))
