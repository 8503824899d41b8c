"""Waiting for a tournament to end, for the commands that have `--wait`."""

import time

from django.core.management import CommandError
from django.db import DatabaseError, connection
from rich.console import Console
from rich.progress import Progress

from games.models import Tournament
from games.tournaments import progress

POLL_SECONDS = 0.25


def wait_for(tournament: Tournament) -> None:
    """Show progress on standard error until it ends, and say what holds it up, if anything."""
    console, said = Console(stderr=True, markup=False, highlight=False, soft_wrap=True), ""
    with Progress(console=console) as display:
        bar = display.add_task("Playing", total=100)
        while True:
            try:
                tournament.refresh_from_db()
                now = progress.of(tournament)
                display.update(bar, completed=now.percent)
                is_paused = tournament.status == Tournament.Status.PAUSED
                obstacle = "It is paused. Resume it on its page." if is_paused else now.obstacle
            except Tournament.DoesNotExist:
                raise CommandError("The tournament was deleted.") from None
            except DatabaseError:
                obstacle = "The database is not answering. Still waiting."
                connection.close()
            if obstacle and obstacle != said:
                console.print(obstacle)
            if tournament.is_over and not obstacle:
                return
            said = obstacle
            time.sleep(POLL_SECONDS)
