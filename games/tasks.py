from celery import shared_task

from games import waking
from games.services import leases, playing


@shared_task(name=waking.PLAY_TASK, time_limit=600)
def play_a_batch() -> None:
    playing.play_next_batch()


@shared_task(name=waking.SWEEP_TASK, time_limit=60)
def sweep() -> None:
    leases.sweep()
