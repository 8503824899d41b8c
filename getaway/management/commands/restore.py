from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import DataError, IntegrityError
from django.db.backends.base.base import BaseDatabaseWrapper

from games.models import Tournament
from getaway.database import backups, damage, migrating, routine
from getaway.database.shelf import Occasion
from getaway.management import base
from league.models import Deal, League


class Command(base.Command):
    help = "Load a backup, made on either database, by this release or an earlier one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="overwrite what the site holds")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        try:
            with backups.opened(file) as backup:
                if damage.is_in_the_site():
                    self._mend(backup, replace=replace)
                else:
                    migrating.make_ready()
                    self._make_way(replace=replace)
                    backups.restore(backup)
        except OSError as error:
            where = error.filename or "the data folder"
            raise CommandError(
                f"Cannot use {where}: {error.strerror}. Nothing is restored."
            ) from None
        except (DataError, IntegrityError) as error:
            raise CommandError(f"Nothing is restored: {str(error).splitlines()[0]}") from None
        routine.forget_trouble()
        self.say(
            f"Restored. Leagues: {League.objects.count()}. Deals: {Deal.objects.count():,}. "
            f"Tournaments: {Tournament.objects.for_listing().count():,}."
        )

    def _mend(self, backup: BaseDatabaseWrapper, *, replace: bool) -> None:
        if not replace:
            raise CommandError("This site’s database is damaged. To overwrite it, add --replace.")
        kept = backups.restore_over_damage(backup)
        self.say(f"The database was damaged, and is kept as {kept}. Restart the site if it runs.")

    def _make_way(self, *, replace: bool) -> None:
        if not backups.site_has_data():
            return
        if not replace:
            raise CommandError("This site already holds data. To overwrite it, add --replace.")
        self.say(f"What was here is kept in {backups.shelve(Occasion.BEFORE_RESTORING)}.")
