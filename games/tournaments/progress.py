"""How far a tournament has got, and how long things will take."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Max, Min, Sum
from django.db.models.functions import Now

from engine.compiled_parts import ENGINE, is_engine_being_compiled
from games.models import Batch, Tournament
from games.queue import workers
from games.tournaments import services
from games.tournaments.plans import Plan
from league.realtime import topics
from league.realtime.parts import Part

_RECENTLY = timedelta(seconds=20)
_BATCH_SIZE = F("stop") - F("start")


@dataclass(frozen=True)
class Progress:
    played: int
    percent: int
    deals_a_second: float | None = None
    seconds_left: float | None = None
    # Why no worker can play it.
    obstacle: str = ""
    # While the workers wait for the engine, how many of its parts are compiled, and of how many.
    compiling: tuple[int, int] | None = None


def deals_played(tournament: Tournament) -> int:
    """With those that wait for an earlier batch before they can be tallied."""
    ahead = tournament.batches.filter(state=Batch.State.DONE, start__gte=tournament.tallied)
    return tournament.tallied + (ahead.aggregate(deals=Sum(_BATCH_SIZE))["deals"] or 0)


def of(tournament: Tournament) -> Progress:
    played = deals_played(tournament)
    is_finished = tournament.status == Tournament.Status.FINISHED
    percent = 100 if is_finished else 100 * played // tournament.deals
    if tournament.is_over or tournament.status == Tournament.Status.PAUSED:
        return Progress(played, percent)
    if is_engine_being_compiled():
        compiled = sum(part.is_compiled for part in ENGINE)
        return Progress(played, percent, compiling=(compiled, len(ENGINE)))
    if obstacle := workers.why_nobody_can_play(services.bots_of(tournament)):
        return Progress(played, percent, obstacle=obstacle)
    # Measured in elapsed time, so that it allows for the workers' other work.
    done = tournament.batches.filter(state=Batch.State.DONE)
    recent = done.filter(ended_at__gt=Now() - _RECENTLY).aggregate(
        deals=Sum(_BATCH_SIZE), first=Min("claimed_at"), last=Max("ended_at")
    )
    if not recent["deals"] or recent["last"] <= recent["first"]:
        return Progress(played, percent)
    speed = recent["deals"] / (recent["last"] - recent["first"]).total_seconds()
    return Progress(played, percent, speed, (tournament.deals - played) / speed)


@dataclass(frozen=True)
class Estimate:
    seconds: float
    other_tournaments: int
    obstacle: str


def estimate(plan: Plan) -> Estimate:
    """How long it would take with all the running workers to itself."""
    bots = list(plan.bots)
    return Estimate(
        plan.deals * plan.seconds_a_deal / (workers.processes_for(bots) or 1),
        Tournament.objects.for_listing().under_way().count(),
        workers.why_nobody_can_play(bots),
    )


def live_part() -> Part:
    """For a page that follows a tournament. It expires, as a dead worker changes no topic."""
    return Part("progress", topics.versions([topics.TOURNAMENTS]), rests=1, expires=20)
