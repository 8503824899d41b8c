"""Whether anyone is there to play. Only messages to people depend on this."""

from datetime import timedelta

from django.db.models.functions import Now

from games.models import Worker

CHECK_IN_EVERY = timedelta(seconds=5)
TIME_TO_START = timedelta(seconds=60)


def check_in(name: str, *, valid_for: timedelta = 3 * CHECK_IN_EVERY) -> None:
    Worker.objects.filter(alive_until__lt=Now()).delete()
    Worker.objects.update_or_create(name=name, defaults={"alive_until": Now() + valid_for})


def check_out(name: str) -> None:
    Worker.objects.filter(name=name).delete()


def any_alive() -> bool:
    return Worker.objects.filter(alive_until__gte=Now()).exists()
