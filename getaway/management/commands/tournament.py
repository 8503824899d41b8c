from argparse import ArgumentTypeError
from datetime import datetime
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from games.bots import trials
from games.models import Contest, Schedule, Tournament
from games.tournaments import services as tournaments
from games.tournaments.plans import MAX_DEALS, Plan, bots_named
from games.tournaments.results import Results
from games.tournaments.schedules import services as schedules
from games.tournaments.serializers import BotStandingSerializer
from games.tournaments.statistics import sequential
from getaway.management import base
from getaway.management.waiting import wait_for
from league.common import time_zones


def _datetime(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"write a time like 2030-01-31T20:00, not {text!r:.40}") from None


def _time_zone(name: str) -> str:
    if name not in time_zones.known():
        raise ArgumentTypeError(f"write a time zone like Asia/Kolkata, not {name!r:.40}")
    return name


class Command(base.DatabaseCommand):
    help = "Queue a round robin or a gauntlet for the workers."

    def add_arguments(self, parser: CommandParser) -> None:
        base.add_play_arguments(parser, bot_is="NAME, or NAME@VERSION")
        option = parser.add_argument
        option("--deals", type=base.whole_number(1, MAX_DEALS), required=True, metavar="N")
        option("--table-size", type=base.table_size, required=True, metavar="K")
        option("--name", default="", help="a title for its page")
        option("--gauntlet", action="store_true", help="the first bot, alone among the others")
        option("--stop-early", action="store_true", help="end a gauntlet once it has a verdict")
        option("--margin", type=float, metavar="POINTS", help="either side of par (default: 1)")
        option("--error-rate", type=float, metavar="PERCENT", help="of a verdict (default: 5)")
        option("--at", type=_datetime, metavar="WHEN", help="start later, such as 2030-01-31T20:00")
        option("--time-zone", type=_time_zone, metavar="ZONE", help="default: this machine's")
        ending = parser.add_mutually_exclusive_group().add_argument
        ending("--repeat", choices=Schedule.Repeat.values, help="at the same time on the clock")
        ending("--wait", action="store_true", help="show progress until it ends")

    def handle(self, **options: Any) -> None:
        plan, at = _plan(options), options["at"]
        for warning in trials.warnings_about(plan.bots):
            self.log(warning)
        if options["repeat"]:
            schedule = schedules.create(plan, repeat=options["repeat"], at=at)
            self.log(
                f"It repeats {schedule.repeat}: see {schedule.get_absolute_url()} on the site."
            )
            if options["json"]:
                self.print_json({"schedule": schedule.pk, "due_at": schedule.due_at.isoformat()})
            return
        tournament = tournaments.create(plan, at=at)
        self.log(
            f"Tournament {tournament.pk}, of {tournament.deals:,} deals, is {tournament.status}: "
            f"see {tournament.get_absolute_url()} on the site."
        )
        if options["wait"]:
            wait_for(tournament)
        self._report(tournament, as_json=options["json"])
        if tournament.status in (Tournament.Status.FAILED, Tournament.Status.CANCELLED):
            raise CommandError(
                f"The tournament is {tournament.status}. {tournament.failure}".strip()
            )

    def _report(self, tournament: Tournament, *, as_json: bool) -> None:
        results = Results(tournament)
        if as_json:
            self.print_json(
                {
                    "id": tournament.pk,
                    "status": tournament.status,
                    "deals": tournament.deals,
                    "played": tournament.tallied,
                    "verdict": tournament.verdict or None,
                    "standings": BotStandingSerializer(results.rows, many=True).data,
                }
            )
        elif tournament.status == Tournament.Status.FINISHED:
            self.print_standings(results.standings)
            if results.verdict:
                self.stdout.write(results.verdict)
        for entry in results.withdrawn:
            self.log(f"{entry} kept failing and was withdrawn: see {entry.bot.get_absolute_url()}.")


def _plan(options: dict[str, Any]) -> Plan:
    test = {name: options[name] for name in ("margin", "error_rate") if options[name] is not None}
    if options["stop_early"] or test:
        test.setdefault("margin", sequential.DEFAULT_MARGIN)
    return Plan(
        bots=bots_named(options["bots"]),
        name=options["name"],
        format=Contest.Format.GAUNTLET if options["gauntlet"] else Contest.Format.ROUND_ROBIN,
        table_size=options["table_size"],
        deals=options["deals"],
        rules=base.parse_rules(options["rule"]),
        seed=options["seed"],
        time_zone=options["time_zone"] or settings.TIME_ZONE,
        **test,
    )
