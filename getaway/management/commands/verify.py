from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from getaway.management import base, record_files


class Command(base.Command):
    help = "Replay a file of deal records, and name the first line and move against the rules."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        base.add_json_argument(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        deals = sum(1 for _ in record_files.legal_records(file))
        if options["json"]:
            self.print_json({"deals": deals})
        else:
            self.stdout.write(f"Deals replayed: {deals:,}. All are legal.")
