"""The register of running workers, and which bots each can run."""

import shutil
from datetime import timedelta
from functools import cache
from pathlib import Path

from django.db.models import Q
from django.db.models.functions import Now

from engine.compiled_parts import is_engine_being_compiled
from engine.external import limits, sandbox
from games.models import Bot, Entry, Worker
from games.models.tournaments import TournamentQuerySet
from games.queue import liveness

TIME_TO_START = timedelta(seconds=90)


def this_machine(name: str) -> Worker:
    programs = Bot.objects.filter(kind=Bot.Kind.PROGRAM).only("command", "folder")
    return Worker(
        name=name,
        sandbox_obstacle=sandbox_obstacle(),
        missing_programs=[bot.pk for bot in programs if not is_installed(bot.command, bot.folder)],
    )


@cache
def sandbox_obstacle() -> str:
    return sandbox.obstacle()


def is_installed(command: list[str], folder: str) -> bool:
    program = str(Path(folder, command[0])) if "/" in command[0] else command[0]
    return Path(folder).is_dir() and shutil.which(program) is not None


def register(
    name: str, *, processes: int = 1, release: str = "", trusted_for: timedelta = TIME_TO_START
) -> None:
    for gone in Worker.objects.exclude(pk__in=Worker.objects.alive()).exclude(name=name):
        unregister(gone.name)
    worker = this_machine(name)
    Worker.objects.update_or_create(
        name=name,
        defaults={
            "alive_until": Now() + trusted_for,
            "processes": processes,
            "release": release,
            "sandbox_obstacle": worker.sandbox_obstacle,
            "missing_programs": worker.missing_programs,
        },
    )


def is_up_to_date(name: str) -> bool:
    """False if the installed programs have changed, or the worker's row has been deleted."""
    stored = Worker.objects.filter(name=name).values_list("missing_programs", flat=True)
    return list(stored) == [this_machine(name).missing_programs]


def unregister(name: str) -> None:
    Worker.objects.filter(name=name).delete()
    liveness.forget(name)


def playable_by(worker: Worker, tournaments: TournamentQuerySet) -> TournamentQuerySet:
    cannot_run = Q(bot__in=worker.missing_programs)
    if worker.sandbox_obstacle:
        cannot_run |= Q(bot__kind=Bot.Kind.UPLOAD)
    playing = Entry.objects.filter(strikes__lt=limits.FORFEITS_TO_WITHDRAW)
    return tournaments.exclude(pk__in=playing.filter(cannot_run).values("tournament"))


def processes_for(bots: list[Bot]) -> int:
    """How many processes are running that could play all of these bots."""
    return sum(
        worker.processes
        for worker in Worker.objects.alive()
        if not any(_cannot_run(worker, bot) for bot in bots)
    )


def why_nobody_can_play(bots: list[Bot]) -> str:
    """The reason, or an empty string if a worker can play them."""
    alive = list(Worker.objects.alive())
    if not alive and is_engine_being_compiled():
        return "The workers start once the engine has compiled, in about a minute."
    if not alive:
        return "No worker is running. Whoever runs this site needs to start one."
    if processes_for(bots):
        return ""
    bot = next(bot for bot in bots if _cannot_run(alive[0], bot))
    if bot.kind == Bot.Kind.PROGRAM:
        return f"No running worker has the program of {bot}. Start one on the machine that does."
    return "No running worker can run uploaded bots. The status page tells the operator why."


def why_uploads_are_off() -> str:
    return why_nobody_can_play([Bot(kind=Bot.Kind.UPLOAD)])


def _cannot_run(worker: Worker, bot: Bot) -> bool:
    needs_sandbox = bot.kind == Bot.Kind.UPLOAD
    return bot.pk in worker.missing_programs or (needs_sandbox and bool(worker.sandbox_obstacle))
