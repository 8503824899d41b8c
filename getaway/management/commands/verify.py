from functools import partial
from pathlib import Path
from typing import Any, TextIO

from django.core.management import CommandError, CommandParser

from engine import EngineError, Record, replay
from getaway.management import base

# Room for the longest deal that the stall rule allows.
LONGEST_LINE = 4_000_000


class Command(base.Command):
    help = "Replay a file of deal records, and name the first line and move against the rules."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        base.add_json_argument(parser)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            with file.open(encoding="utf-8-sig") as lines:
                deals = _replay_all(lines)
        except OSError as error:
            raise CommandError(f"Cannot read {file}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise CommandError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
        if not deals:
            raise CommandError(f"{file} holds no deals. Make some with simulate --records.")
        if options["json"]:
            self.print_json({"deals": deals})
        else:
            self.stdout.write(f"Deals replayed: {deals:,}. All are legal.")


def _replay_all(lines: TextIO) -> int:
    deals = 0
    for number, line in enumerate(iter(partial(lines.readline, LONGEST_LINE), ""), 1):
        if len(line) == LONGEST_LINE:
            raise CommandError(f"Line {number}: A record is under {LONGEST_LINE:,} characters.")
        if line.strip():
            try:
                replay(Record.from_json(line))
            except EngineError as error:
                raise CommandError(f"Line {number}: {error}") from None
            deals += 1
    return deals
