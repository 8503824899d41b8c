import socket
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway import health
from getaway.backups import automatic, retention
from getaway.management import base

THIS_WORKER = "this-worker"


class Command(base.Command):
    help = "Say whether the database, its disk, the queue, the workers and the clock are working."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--require",
            choices=[*health.PARTS, THIS_WORKER],
            help="fail only if this part is down; this-worker is one on this machine",
        )
        base.add_json_argument(parser)

    def handle(self, *, require: str | None, **options: Any) -> None:
        # Health checks name a part, and are run too often to write each time.
        report = health.check(by_writing=require in (None, "disk"))
        latest = next(iter(retention.backups()), None)
        facts = {
            "disk_fault": report.fault and report.fault.advice,
            "sqlite": health.sqlite_version(),
            "last_backup": latest and latest.at.isoformat(timespec="seconds"),
            "backup_fault": automatic.BackupState.load().trouble or None,
        }
        if options["json"]:
            self.print_json({"status": report.status, **report.parts, **facts})
        else:
            for name, value in (report.parts | facts).items():
                if value:
                    self.stdout.write(f"{name.replace('_', ' ')}: {value}")
        down = [part for part, state in report.parts.items() if state != "ok"]
        here = f"@{socket.gethostname()}"
        if require == THIS_WORKER and not any(each.name.endswith(here) for each in report.workers):
            down.append(THIS_WORKER)
        if require in down or (down and not require):
            raise CommandError(f"Down: {', '.join(down)}.")
