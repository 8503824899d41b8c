from celery import Task, shared_task

from games.coach import appraising
from games.queue import playing, waking


@shared_task(name=waking.PLAY_TASK, bind=True, time_limit=600)
def play_a_batch(task: "Task[[str], None]", queue: str) -> None:
    playing.play_next_batch(task.request.hostname or "", queue)


@shared_task(name=waking.APPRAISE_TASK, time_limit=600)
def appraise_deals() -> None:
    appraising.appraise_some()
