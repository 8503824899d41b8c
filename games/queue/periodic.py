"""What the clock does every few seconds. It is safe to run twice at once."""

import operator

from django.db.models import QuerySet
from django.db.models.functions import Now

from games.models import Batch, Schedule, Tournament, Worker
from games.queue import leases
from games.queue.wakeups import ANY_WORKER, SANDBOX_WORKERS, wake
from games.tournaments.schedules import services as schedules
from league.common import jobs


def run_periodic_jobs() -> None:
    """Start what is due, free what has expired, and make up for lost messages."""
    if _has_work():
        steps = [
            _queue_due_tournaments,
            schedules.start_those_due,
            leases.release_expired,
            _wake_workers,
        ]
        jobs.for_each(steps, operator.call)


def _queue_due_tournaments() -> None:
    if _due_tournaments().exists():
        _due_tournaments().update(status=Tournament.Status.QUEUED)


def _wake_workers() -> None:
    for worker in Worker.objects.alive():
        busy = Batch.objects.filter(state=Batch.State.LEASED, worker=worker.name).count()
        if busy < worker.processes and leases.claimable_by(worker).exists():
            wake(ANY_WORKER if worker.sandbox_obstacle else SANDBOX_WORKERS)


def _due_tournaments() -> QuerySet[Tournament]:
    return Tournament.objects.filter(status=Tournament.Status.SCHEDULED, due_at__lte=Now())


def _has_work() -> bool:
    querysets = [
        _due_tournaments(),
        Tournament.objects.under_way(),
        Schedule.objects.filter(is_paused=False, due_at__lte=Now()),
        Batch.objects.filter(state=Batch.State.LEASED),
    ]
    return any(rows.exists() for rows in querysets)
