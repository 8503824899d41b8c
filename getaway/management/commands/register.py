from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from engine.external import program
from games.bots import services as registration
from games.bots import sources, trials
from games.models import Bot
from getaway.management import base
from getaway.management.waiting import wait_for


class Command(base.DatabaseCommand):
    help = "Add a bot to the site, or a new version of one, and queue its trial."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "code",
            metavar="BOT",
            help="FILE.py, to store and run in the sandbox, or exec:COMMAND, to run in this folder",
        )
        parser.add_argument("--description", default="", metavar="TEXT")
        parser.add_argument("--wait", action="store_true", help="wait for its trial")
        base.add_json_argument(parser)

    def handle(self, *, name: str, code: str, description: str, **options: Any) -> None:
        if code.startswith(program.PREFIX):
            command = program.command_in(code)
            bot = registration.register_program(
                name=name, command=command, folder=Path.cwd(), description=description
            )
        elif code.lower().endswith(".py"):
            file = base.read_bytes(Path(code), most=sources.MAX_BYTES)
            source = sources.read(file)
            bot = registration.upload(name=name, source=source, description=description)
        else:
            raise CommandError(f"Give FILE.py, or exec:COMMAND for a program, not {code!r:.60}.")
        self.log(f"{bot} is registered: see {bot.get_absolute_url()} on the site.")
        if options["json"]:
            self.print_json({"name": bot.name, "version": bot.version})
        if options["wait"]:
            self._wait_for_trial(bot)

    def _wait_for_trial(self, bot: Bot) -> None:
        trial = trials.of(bot)
        assert trial
        wait_for(trial)
        if forfeit := trial.replays.exclude(fault="").first():
            raise CommandError(f"{forfeit.error_output}In its trial, it {forfeit.fault}.")
        if trial.status != trial.Status.FINISHED:
            raise CommandError(f"Its trial is {trial.status}. {trial.failure}".strip())
        self.log(f"It played its trial of {trial.deals} deals with no fault.")
