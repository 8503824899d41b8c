from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from getaway.backups import services as backups
from getaway.database import migrating
from getaway.database.schema import SchemaStatus
from getaway.management import base


class Command(base.Command):
    help = "Write everything to one file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def prepare(self) -> None:
        # An earlier release's database is saved as it is, without upgrading it first.
        if migrating.refuse_if_newer() == SchemaStatus.EMPTY:
            migrating.make_ready()

    def handle(self, *, file: Path, **options: Any) -> None:
        with base.explaining_os_errors(f"Cannot write {file}", "Nothing was saved."):
            backups.write(file)
        self.log(f"Wrote {file}. It holds every secret link, so keep it private.")
