"""The clock's step: it starts practice rounds, freezes the entries and plays the final.

It keeps no state, so a restart loses nothing and a deadline that passed meanwhile still holds.

A round is balanced only with all its bots. So when one is withdrawn or its entrant is removed, the
round is given up and started again without it. The result is as if that bot had never entered.
"""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db.models import Q
from django.utils import timezone

from games.competitions import entries, rounds, standings, withdrawals
from games.competitions.rounds import DECIDER, FINAL, PRACTICE
from games.competitions.services import locked
from games.models import Bot, Competition, Entry, Replay, Tournament
from games.models.tournaments import TournamentQuerySet
from games.tournaments import services as tournaments
from league.common import jobs

_PRACTICE_WITH_NO_CHANGES = timedelta(days=1)
_PRACTICES_WITH_REPLAYS = 3
# A trial that workers still cannot play this long after the deadline must not hold up the final.
_LAST_TRY_OF_A_TRIAL = timedelta(minutes=10)

_Status = Tournament.Status
Step = Callable[[], None]


def run_due_steps() -> None:
    jobs.for_each(Competition.objects.filter(finished_at=None), advance)


def advance(competition: Competition) -> None:
    # Looking first, with no lock, leaves SQLite's one writer free when nothing is due.
    while _next_step(competition):
        with locked(competition):
            if step := _next_step(competition):
                step()


def retry_stopped_round(competition: Competition) -> None:
    """For the organiser. If no round is stopped, it does nothing."""
    with locked(competition):
        if stopped := rounds.stopped(competition):
            tournaments.retry(stopped)


def _next_step(competition: Competition) -> Step | None:
    if competition.finished_at:
        return None
    # A bot's own faults never make a tournament fail. A worker's or the database's do.
    may_retry = Q(purpose=Tournament.Purpose.TRIAL) | Q(retries__lt=rounds.MAX_RETRIES)
    if failed := _still_to_play(competition).filter(may_retry, status=_Status.FAILED).first():
        return partial(tournaments.retry, failed)
    if competition.is_open:
        return _next_in_practice(competition)
    if not competition.is_frozen or rounds.of(competition, PRACTICE).unfinished().exists():
        return partial(_freeze, competition)
    # An upload that came in time counts, however long its trial has had to wait.
    trials = _still_to_play(competition).filter(purpose=Tournament.Purpose.TRIAL)
    return None if trials.exists() else _next_in_the_final(competition)


def _still_to_play(competition: Competition) -> TournamentQuerySet:
    too_late = competition.closes_at + _LAST_TRY_OF_A_TRIAL
    left = competition.tournaments.exclude(status__in=Tournament.PERMANENT_ENDINGS)
    return left.exclude(purpose=Tournament.Purpose.TRIAL, ended_at__gt=too_late).light()


def _next_in_practice(competition: Competition) -> Step | None:
    latest = rounds.of(competition, PRACTICE).light().last()
    if latest and (step := _check_for_withdrawals(latest)):
        return step
    field = _field(competition, PRACTICE)
    if not field or (latest and not (latest.is_over and _is_due(competition, latest, field))):
        return None
    return partial(_start_practice, competition, field)


def _is_due(competition: Competition, latest: Tournament, field: list[Bot]) -> bool:
    played = [bot for bot in tournaments.bots_of(latest) if bot.entrant_id]
    if {bot.entrant_id for bot in field} - {bot.entrant_id for bot in played}:
        return True  # nobody waits for their first place on the leaderboard
    wait = timedelta(minutes=competition.practice_minutes)
    if field == played:
        wait = max(wait, _PRACTICE_WITH_NO_CHANGES)
    return latest.created_at + wait <= timezone.now()


def _start_practice(competition: Competition, field: list[Bot]) -> None:
    rounds.start(competition, PRACTICE, field)
    recent = list(rounds.of(competition, PRACTICE).values_list("pk", flat=True))
    practices = competition.tournaments.filter(purpose=PRACTICE)
    old = practices.exclude(pk__in=recent[-_PRACTICES_WITH_REPLAYS:])
    Replay.objects.filter(tournament__in=old, fault="").delete()


def _freeze(competition: Competition) -> None:
    competition.is_frozen = True
    competition.save()
    for practice in rounds.of(competition, PRACTICE).unfinished():
        _give_up(practice)


def _next_in_the_final(competition: Competition) -> Step | None:
    field = _field(competition, FINAL, DECIDER)
    final, decider = (rounds.of(competition, each).last() for each in (FINAL, DECIDER))
    # Once the best have been chosen, the round robin stands, whatever happens to one of them.
    has_chosen = competition.tournaments.filter(purpose=DECIDER).exists()
    if playing := decider if has_chosen else final:
        if step := _check_for_withdrawals(playing) or _check_for_removals(playing):
            return step
        if playing.status != _Status.FINISHED:
            return None
    if not field or decider:
        return partial(_finish, competition)
    if not final:
        return partial(rounds.start, competition, FINAL, field)
    places = rounds.finalists(entries=final.entries.count(), table_size=competition.table_size)
    if not places:
        return partial(_finish, competition)
    best = standings.best_of(final, among=field, places=places)
    return partial(rounds.start, competition, DECIDER, best)


def _field(competition: Competition, *purposes: str) -> list[Bot]:
    out = withdrawals.of(competition, *purposes)
    return [bot for bot in entries.current(competition) if bot.pk not in out]


def _check_for_withdrawals(tournament: Tournament) -> Step | None:
    failing = withdrawals.due_in(tournament)
    return partial(_withdraw, tournament, failing) if failing else None


def _check_for_removals(tournament: Tournament) -> Step | None:
    removed = tournament.entries.filter(bot__entrant__isnull=False, bot__entrant__account=None)
    return partial(_give_up, tournament) if removed.exists() else None


def _withdraw(tournament: Tournament, failing: list[Entry]) -> None:
    _give_up(tournament)
    withdrawals.record(failing)


def _give_up(tournament: Tournament) -> None:
    """It is kept, because it holds the faults that an entrant will want to read."""
    # Even a finished round can be given up, which `cancel` alone would refuse.
    Tournament.objects.filter(pk=tournament.pk).update(status=_Status.PAUSED)
    tournaments.cancel(tournament)


def _finish(competition: Competition) -> None:
    competition.finished_at = timezone.now()
    competition.save()
