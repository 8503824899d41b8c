from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway.management import base
from league.common.spreadsheets import CONTENT_TYPES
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
        if options["standings"]:
            content = exports.standings(standings.of_league(league), kind)
        else:
            content = exports.deals(league, kind)
        try:
            file.write_bytes(content)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None
        self.say(f"Wrote {file}.")
