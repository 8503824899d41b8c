import socket
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway import health
from getaway.management import base

THIS_WORKER = "this-worker"


class Command(base.Command):
    help = "Say whether the database, the queue, the workers and the clock are working."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--require",
            choices=[*health.PARTS, THIS_WORKER],
            help="fail only if this part is down; this-worker is one on this machine",
        )
        base.add_json_argument(parser)

    def handle(self, *, require: str | None, **options: Any) -> None:
        now = health.check()
        if options["json"]:
            self.print_json({"status": now.status, **now.parts})
        else:
            self.stdout.write("\n".join(f"{part}: {state}" for part, state in now.parts.items()))
        down = [part for part, state in now.parts.items() if state != "ok"]
        here = f"@{socket.gethostname()}"
        if require == THIS_WORKER and not any(each.name.endswith(here) for each in now.workers):
            down.append(THIS_WORKER)
        if require in down or (down and not require):
            raise CommandError(f"Down: {', '.join(down)}.")
