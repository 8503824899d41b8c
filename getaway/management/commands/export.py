import shutil
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway.database import scratch
from getaway.management import base
from league.common.spreadsheets import CONTENT_TYPES, is_whole
from league.leagues import services as leagues
from league.sheets import exports
from league.standings import services as standings


class Command(base.DatabaseCommand):
    help = "Write a league's deals to a file that `import` reads back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="ending in .csv or .xlsx")
        parser.add_argument("--league", required=True, metavar="NAME")
        parser.add_argument(
            "--standings", action="store_true", help="the all-time standings instead"
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        kind = file.suffix.casefold().removeprefix(".")
        if kind not in CONTENT_TYPES:
            raise CommandError(f"Name a file that ends in .csv or .xlsx, not {file.name}.")
        league = leagues.named(options["league"])
        try:
            with scratch.replacing(file) as draft:
                with draft.open("wb") as opened:
                    if options["standings"]:
                        rows = exports.standings(standings.of_league(league), kind, opened)
                    else:
                        rows = exports.deals(league, kind, opened)
                if not is_whole(draft, kind, rows=rows):
                    raise CommandError(f"{file} did not read back as written. Try another disk.")
                if file.exists():
                    shutil.copymode(file, draft)
        except OSError as error:
            raise CommandError(
                f"Cannot write {file}: {error.strerror}. Nothing was saved."
            ) from None
        self.say(f"Wrote {file}.")
