"""What the clock does every few seconds. It is safe to run twice at once."""

from datetime import timedelta

from django.db.models.functions import Now

from games.models import Batch, Heartbeat, Tournament, Worker
from games.services import ladder, leases, schedules
from games.waking import ANY_WORKER, SANDBOX_WORKERS, wake

SWEEP_EVERY = timedelta(seconds=2)
_CLOCK = "clock"


def sweep() -> None:
    """Start what is due, free what has expired, and make up for lost messages."""
    Heartbeat.objects.update_or_create(name=_CLOCK, defaults={"at": Now()})
    Tournament.objects.filter(status=Tournament.Status.SCHEDULED, due_at__lte=Now()).update(
        status=Tournament.Status.QUEUED
    )
    schedules.start_those_due()
    ladder.queue_the_untested()
    leases.free_the_expired()
    for worker in Worker.objects.alive():
        busy = Batch.objects.filter(state=Batch.State.LEASED, worker=worker.name).count()
        if busy < worker.processes and leases.claimable_by(worker).exists():
            wake(ANY_WORKER if worker.sandbox_obstacle else SANDBOX_WORKERS)


def is_clock_running() -> bool:
    return Heartbeat.objects.filter(name=_CLOCK, at__gt=Now() - 10 * SWEEP_EVERY).exists()
