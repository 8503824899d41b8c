"""The daily puzzle's page, for the whole site or for a league, and its card on the home page."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import dateformat
from django.views.decorators.cache import never_cache

from engine import Card, Rules
from engine.rules import STANDARD
from games.coach import engine_semaphore, presenters, puzzle_answers, puzzle_json, puzzles
from games.coach.choices import Options
from games.coach.puzzle_answers import AnswerHistory
from games.coach.reasons import reason
from games.coach.reasons.contrast import named
from games.coach.review_views import try_again
from games.models import DailyPuzzle, Participant, PuzzleAnswer
from games.narration import words_for
from games.permissions import may_play
from games.rooms.bot_seats import BIRDS
from games.solo import profiles
from games.solo.profiles import Profile
from league.accounts.access import permissions
from league.accounts.access.rendering import visitor_context
from league.common.errors import Refusal
from league.common.i18n import say, say_n
from league.common.responses import absolute, number_in
from league.models import League


@never_cache
@engine_semaphore.waits_if_busy
def page(request: HttpRequest, slug: str = "") -> HttpResponse:
    """It is open to everyone, because the engine's work is done once a day whoever asks."""
    league = permissions.league_to_see(request, slug) if slug else None
    profile = profiles.of_request(request, league)
    if profile.league and not league:
        return redirect(_address(profile.league))
    history = puzzle_answers.history_of(profile.owner, puzzle_answers.today(league))
    daily = _puzzle_begun(history) or puzzles.find(_rules(league), history.today)
    if request.method == "POST":
        return _act(request, league, history, daily)
    context = _context(profile, league, history, daily) | {
        "base": "league/base.html" if league else "base.html",
        "solvers": league and puzzle_answers.solvers(league, history.today),
        "may_play": may_play(request),
    }
    if history.answer and history.answer.is_finished:
        context |= _explanation(context["puzzle"].options, history.answer, league)
        context["message"] = _message_to_share(request, history, history.answer)
    if league:
        context |= visitor_context(request, league)
    return render(request, "games/coach/puzzle.html", context)


def home_card(request: HttpRequest) -> dict[str, Any]:
    """It never waits for the engine. If no puzzle is stored yet, it only invites."""
    profile = profiles.of_request(request)
    league = profile.league
    history = puzzle_answers.history_of(profile.owner, puzzle_answers.today(league))
    daily = _puzzle_begun(history) or puzzles.stored(_rules(league), history.today)
    solved_by = league and puzzle_answers.solved_by(league, history.today)
    return _context(profile, league, history, daily) | {"solved_by": solved_by}


def _act(
    request: HttpRequest, league: League | None, history: AnswerHistory, daily: DailyPuzzle
) -> HttpResponse:
    if number_in(request.POST, "puzzle") != daily.pk:
        raise Refusal(say("That puzzle has ended. Here is the new one."))
    if "move" in request.POST:
        # At the table, a hint would give the answer.
        if not (history.answer and history.answer.is_finished):
            raise Refusal(say("Answer the puzzle first."))
        return try_again(request, puzzle_json.load(daily.content).record, _lineup())
    owner = profiles.for_playing(request, league).owner
    puzzle_answers.try_card(owner=owner, puzzle=daily, card=request.POST.get("card", ""))
    return redirect(_address(league))


def _puzzle_begun(history: AnswerHistory) -> DailyPuzzle | None:
    """Someone who has tried a card keeps their puzzle, even if the league's rules then change."""
    return history.answer.puzzle if history.answer else None


def _rules(league: League | None) -> Rules:
    return league.rules if league else STANDARD


def _address(league: League | None) -> str:
    return reverse("puzzle", args=[league.slug]) if league else reverse("daily-puzzle")


def _lineup() -> list[Participant]:
    return [Participant(typed_name=BIRDS[seat], hue=seat) for seat in range(puzzles.SEATS)]


def _context(
    profile: Profile, league: League | None, history: AnswerHistory, daily: DailyPuzzle | None
) -> dict[str, Any]:
    context = {"profile": profile, "address": _address(league), "history": history}
    if daily is None:
        return context
    puzzle = puzzle_json.load(daily.content)
    tries = history.answer.tries if history.answer else []
    return context | {
        "daily": daily,
        "puzzle": puzzle,
        "table_view": presenters.table_view_of(puzzle.options.view, _lineup()),
        "tried": [card for card in puzzle.options.loses if str(card) in tries],
    }


def _explanation(options: Options, answer: PuzzleAnswer, league: League | None) -> dict[str, Any]:
    """It compares the best card with one that they tried, or else with the most tempting."""
    tried = (move for move in options.mistakes if str(move) in answer.tries)
    worse = next(tried, options.mistakes[0])
    best = options.best
    assert isinstance(best, Card)
    cards = (each for each in options.loses.items() if isinstance(each[0], Card))
    return {
        "best": say("The best card is the {card}.", card=named(best)),
        "reason": reason(options, best, worse, words_for(_lineup(), league)),
        "chances": sorted(cards, key=lambda each: each[1]),
    }


def _message_to_share(request: HttpRequest, history: AnswerHistory, answer: PuzzleAnswer) -> str:
    """It names no card and no league, and its link lets nobody into one."""
    misses = len(answer.tries) - answer.is_solved
    if not answer.is_solved:
        outcome = say("This one beat me. Can you solve it?")
    elif misses:
        outcome = say("Solved on the second try.")
    else:
        outcome = say("Solved on the first try!")
    lines = [
        say("Getaway puzzle, {date}", date=dateformat.format(history.today, "j F")),
        f"{'❌' * misses}{'✅' * answer.is_solved} {outcome}",
    ]
    if history.streak > 1:
        days = say_n("{count} day in a row", "{count} days in a row", history.streak)
        lines.append(f"🔥 {days}")
    return "\n".join([*lines, absolute(request, _address(None))])
