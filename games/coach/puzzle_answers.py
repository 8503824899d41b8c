"""Answering the daily puzzle, and the streaks that come of it."""

from datetime import date, timedelta
from itertools import count
from typing import NamedTuple

from django.utils import timezone

from engine import Card
from games.coach import puzzle_json
from games.models import DailyPuzzle, PuzzleAnswer
from games.models.solo import Owner, owned_by
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Player
from league.models.leagues import SMALL_HOURS

_A_DAY = timedelta(days=1)


class AnswerHistory(NamedTuple):
    today: date
    answers: dict[date, PuzzleAnswer]

    @property
    def answer(self) -> PuzzleAnswer | None:
        return self.answers.get(self.today)

    @property
    def solved(self) -> int:
        return sum(each.is_solved for each in self.answers.values())

    @property
    def streak(self) -> int:
        """Days solved in a row. Yesterday's streak stands while today's puzzle is still open."""
        is_finished = self.answer and self.answer.is_finished
        return self._streak_up_to(self.today if is_finished else self.today - _A_DAY)

    @property
    def best_streak(self) -> int:
        last_days = (day for day in self.answers if not self._is_solved(day + _A_DAY))
        return max(map(self._streak_up_to, last_days), default=0)

    @property
    def week(self) -> list[tuple[date, PuzzleAnswer | None]]:
        days = (self.today - _A_DAY * ago for ago in reversed(range(7)))
        return [(day, self.answers.get(day)) for day in days]

    def _is_solved(self, day: date) -> bool:
        return day in self.answers and self.answers[day].is_solved

    def _streak_up_to(self, day: date) -> int:
        return next(ago for ago in count() if not self._is_solved(day - _A_DAY * ago))


class Solver(NamedTuple):
    player: Player
    tries: int
    streak: int


def today(league: League | None) -> date:
    """Like a league's, the site's day does not end until the small hours."""
    return league.tonight() if league else (timezone.localtime() - SMALL_HOURS).date()


def history_of(owner: Owner, day: date) -> AnswerHistory:
    """Of two answers on one day, as after a merge, the first counts."""
    return AnswerHistory(day, {each.day: each for each in PuzzleAnswer.of(owner).reverse()})


def solved_by(league: League, day: date) -> list[Player]:
    """The league's players who have solved the day's puzzle, in the order in which they tried."""
    first: dict[Player, bool] = {}
    answers = PuzzleAnswer.objects.filter(player__league=league, day=day)
    for each in answers.select_related("player__merge"):
        assert each.player
        first.setdefault(each.player.person, each.is_solved)
    return [player for player, is_solved in first.items() if is_solved]


def solvers(league: League, day: date) -> list[Solver]:
    """Those who needed fewer tries come first."""
    histories = {player: history_of(player, day) for player in solved_by(league, day)}
    found = (
        Solver(player, len(history.answer.tries), history.streak)
        for player, history in histories.items()
        if history.answer
    )
    return sorted(found, key=lambda each: each.tries)


def try_card(*, owner: Owner, puzzle: DailyPuzzle, card: str) -> None:
    """A card that was already tried, or one that comes after the last try, changes nothing."""
    options = puzzle_json.load(puzzle.content).options
    if card not in (str(move) for move in options.loses if isinstance(move, Card)):
        raise Refusal(say("You cannot play that card here."), field="card")
    is_solved = card == str(options.best)
    answer = PuzzleAnswer.of(owner).filter(day=puzzle.day).first()
    if answer is None:
        first_try = {"puzzle": puzzle, "cards": card, "is_solved": is_solved}
        PuzzleAnswer.objects.get_or_create(day=puzzle.day, defaults=first_try, **owned_by(owner))
    elif not (answer.is_finished or card in answer.tries):
        unchanged = PuzzleAnswer.objects.filter(pk=answer.pk, cards=answer.cards)
        unchanged.update(cards=f"{answer.cards} {card}", is_solved=is_solved)
