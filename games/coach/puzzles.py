"""Finding the day's puzzle. It follows from the rules and the date, and is then stored."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import count
from random import Random

import engine
from engine import Card, Rules
from engine.rules import STANDARD
from games.coach import engine_semaphore, puzzle_answers, puzzle_json
from games.coach.choices import Options, options_in
from games.coach.puzzle_json import Puzzle
from games.coach.reasons import has_a_plain_reason
from games.models import DailyPuzzle, Worker
from games.queue import wakeups
from league.models import League

SEATS = 4
# How much worse than the answer every other card must be.
CLEAR_MARGIN = 0.05
KEPT_FOR = timedelta(days=14)
_CARDS_TO_CHOOSE_FROM = range(3, 9)
_SCREENING_EFFORT = 0.02
_DEALS_TO_CONFIRM = 600


def stored(rules: Rules, day: date) -> DailyPuzzle | None:
    return DailyPuzzle.objects.filter(day=day, house_rules=rules.to_dict()).first()


def find(rules: Rules, day: date) -> DailyPuzzle:
    """It takes about a second of the engine's time, unless the puzzle is stored."""
    if puzzle := stored(rules, day):
        return puzzle
    with engine_semaphore.engine_slot():
        return stored(rules, day) or _store(rules, day)


def _store(rules: Rules, day: date) -> DailyPuzzle:
    content = puzzle_json.dump(next(generate(rules, seed=day.toordinal())))
    DailyPuzzle.objects.filter(day__lt=day - KEPT_FOR).delete()
    return DailyPuzzle.objects.get_or_create(
        day=day, house_rules=rules.to_dict(), defaults={"content": content}
    )[0]


def _wanted() -> list[tuple[Rules, date]]:
    """Every puzzle that a home page may show, since that page does not wait for the engine."""
    today = puzzle_answers.today(None)
    of_leagues = League.objects.order_by().values_list("house_rules", flat=True).distinct()
    in_use = dict.fromkeys([STANDARD, *map(Rules.from_dict, of_leagues)])
    puzzles = DailyPuzzle.objects.filter(day__gte=today).defer("content")
    ready = {(each.rules, each.day) for each in puzzles}
    # Tomorrow's too, which has already begun for a league further east.
    days = (today, today + timedelta(days=1))
    return [(rules, day) for day in days for rules in in_use if (rules, day) not in ready]


def wake_a_worker_if_due() -> None:
    if _wanted() and Worker.objects.alive().exists():
        wakeups.wake_to_prepare_a_puzzle()


def prepare_one() -> None:
    for rules, day in _wanted()[:1]:
        find(rules, day)


def generate(rules: Rules, *, seed: int) -> Iterator[Puzzle]:
    from engine.replaying import before_each_move  # late, since it loads numba

    for number in count():
        played = engine.Deal.shuffled(SEATS, rules, seed=seed, number=number)
        played.play_out(["counter"] * SEATS)
        record = played.record([""] * SEATS)
        for move, deal in enumerate(before_each_move(record), 1):
            if not _is_promising(deal):
                continue
            options = options_in(deal)
            if _is_clear(options) and _is_confirmed(deal, options):
                yield Puzzle(record, move, options)


def _is_promising(deal: "engine.Deal") -> bool:
    """`steady` must get it wrong. An ending between two is left out, as it is only counting."""
    if len(deal.legal_moves) not in _CARDS_TO_CHOOSE_FROM or len(deal.away) == SEATS - 2:
        return False
    rough = options_in(deal, effort=_SCREENING_EFFORT)
    best, runner_up, *_ = sorted(rough.loses.values())
    return runner_up - best > CLEAR_MARGIN and rough.best != deal.suggest("steady")


def _is_clear(options: Options) -> bool:
    best = options.best
    return isinstance(best, Card) and all(
        options.sure_cost[card] >= CLEAR_MARGIN and has_a_plain_reason(options, best, card)
        for card in options.loses
        if isinstance(card, Card) and card != best
    )


def _is_confirmed(deal: "engine.Deal", options: Options) -> bool:
    """A search for large gaps also finds the coach's own errors, so two other opinions must agree.

    One is `grandmaster`'s. The other is from deals played to their end, with no network.
    """
    if deal.suggest("grandmaster") != options.best:
        return False
    view, losses = deal.view(options.view.seat), dict.fromkeys(options.loses, 0)
    for seed in range(_DEALS_TO_CONFIRM):
        guess, bots = view.sample(seed), Random(seed).choices(("steady", "counter"), k=SEATS)
        for card in losses:
            (ahead := guess.copy()).play(card)
            losses[card] += ahead.play_out(bots) == view.seat
    fewest = losses.pop(options.best)
    return min(losses.values()) - fewest >= CLEAR_MARGIN * _DEALS_TO_CONFIRM
