"""Whether anything is there to start what is due."""

from datetime import timedelta

from django.db.models.functions import Now

from games.models import Heartbeat

SWEEP_EVERY = timedelta(seconds=2)
_NAME = "clock"


def check_in() -> None:
    Heartbeat.objects.update_or_create(name=_NAME, defaults={"at": Now()})


def is_running() -> bool:
    return Heartbeat.objects.filter(name=_NAME, at__gt=Now() - 10 * SWEEP_EVERY).exists()
