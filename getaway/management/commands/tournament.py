import time
from argparse import ArgumentTypeError
from datetime import datetime
from typing import Any

from django.core.management import CommandError, CommandParser
from django.utils import timezone
from rich.console import Console
from rich.progress import Progress

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from games.models import Tournament
from games.services import results, tournaments, workers
from getaway.management import base

POLL_SECONDS = 0.25


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"write a time like 2030-01-31T20:00, not {text!r:.40}") from None
    return moment if moment.tzinfo else timezone.make_aware(moment)


class Command(base.DatabaseCommand):
    help = "Queue a round robin of bots for the workers."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_play_arguments(parser, most_deals=tournaments.MAX_DEALS)
        table_size = base.whole_number(MIN_PLAYERS, MAX_PLAYERS)
        parser.add_argument("--table-size", type=table_size, required=True, metavar="K")
        parser.add_argument("--name", default="", help="a title for its page")
        parser.add_argument(
            "--at", type=_moment, metavar="WHEN", help="start later; local time if it has no offset"
        )
        parser.add_argument("--wait", action="store_true", help="show progress until it ends")

    def handle(self, **options: Any) -> None:
        tournament = tournaments.create(
            name=options["name"],
            bot_names=options["bots"],
            table_size=options["table_size"],
            deals=options["deals"],
            rules=base.parse_rules(options["rule"]),
            seed=options["seed"],
            due_at=options["at"],
        )
        self.say(
            f"Tournament {tournament.pk}, of {tournament.deals:,} deals, is {tournament.status}: "
            f"see {tournament.get_absolute_url()} on the site."
        )
        if options["wait"]:
            self._wait_for(tournament)

        standings = results.standings(tournament)
        if options["json"]:
            self.print_json(
                {
                    "id": tournament.pk,
                    "status": tournament.status,
                    "deals": tournament.deals,
                    "standings": [
                        {"name": str(row.who), "deals": row.deals, "losses": row.losses}
                        for row in standings
                    ],
                }
            )
        elif tournament.status == Tournament.Status.FINISHED:
            self.print_standings(standings)
        if tournament.status == Tournament.Status.FAILED:
            raise CommandError(f"The tournament failed. {tournament.failure}")

    def _wait_for(self, tournament: Tournament) -> None:
        had_worker = True
        with Progress(console=Console(stderr=True)) as progress:
            bar = progress.add_task("Playing", total=tournament.deals)
            while not tournament.is_over:
                has_worker = workers.any_alive()
                if had_worker and not has_worker:
                    self.say("No worker is running. Start `getaway serve`, and this will go on.")
                had_worker = has_worker
                time.sleep(POLL_SECONDS)
                try:
                    tournament.refresh_from_db()
                except Tournament.DoesNotExist:
                    raise CommandError("The tournament was deleted.") from None
                progress.update(bar, completed=results.deals_played(tournament))
