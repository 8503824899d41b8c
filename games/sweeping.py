"""What the clock does every few seconds. It is safe to run twice at once."""

from django.db.models.functions import Now

from games.bots import ladder
from games.models import Batch, Tournament, Worker
from games.queue import clock, leases
from games.queue.waking import ANY_WORKER, SANDBOX_WORKERS, wake
from games.schedules import services as schedules


def sweep() -> None:
    """Start what is due, free what has expired, and make up for lost messages."""
    clock.check_in()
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
