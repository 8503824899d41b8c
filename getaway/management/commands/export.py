import shutil
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from getaway.backups import temp_files
from getaway.management import base
from getaway.transfer import dumping, file_format
from league.common.spreadsheets import CONTENT_TYPES, reads_back
from league.leagues import services as leagues
from league.models import League
from league.sharing import spreadsheet_export
from league.standings import services as standings


class Command(base.DatabaseCommand):
    help = "Write a league's deals, or all of it, to a file that `import` reads back."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", type=Path, metavar="FILE", help="ending in .csv, .xlsx or .getaway"
        )
        parser.add_argument("--league", required=True, metavar="NAME")
        parser.add_argument(
            "--standings", action="store_true", help="the all-time standings instead"
        )

    def handle(self, *, file: Path, **options: Any) -> None:
        kind = file.suffix.casefold().removeprefix(".")
        may_be_whole = not options["standings"]
        if not (kind in CONTENT_TYPES or (may_be_whole and f".{kind}" == file_format.SUFFIX)):
            whole = f", or {file_format.SUFFIX} for the whole league" if may_be_whole else ""
            raise CommandError(f"Name a file that ends in .csv or .xlsx{whole}, not {file.name}.")
        league = leagues.named(options["league"])
        with (
            base.explaining_os_errors(f"Cannot write {file}", "Nothing was saved."),
            temp_files.replacing(file) as draft,
        ):
            if not _write(league, draft, kind, as_standings=options["standings"]):
                raise CommandError(f"{file} did not read back as written. Try another disk.")
            if file.exists():
                shutil.copymode(file, draft)
        self.log(f"Wrote {file}.")


def _write(league: League, path: Path, kind: str, *, as_standings: bool) -> bool:
    """Returns whether it reads back."""
    if kind not in CONTENT_TYPES:
        with path.open("wb") as opened:
            dumping.write(league, opened)
        file_format.count_rows(path.read_bytes())  # raises if the file is damaged
        return True
    with path.open("wb") as opened:
        if as_standings:
            rows = spreadsheet_export.standings(standings.of_league(league), kind, opened)
        else:
            rows = spreadsheet_export.deals(league, kind, opened)
    return reads_back(path, kind, rows=rows)
