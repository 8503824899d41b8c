from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import DataError, IntegrityError
from django.db.backends.base.base import BaseDatabaseWrapper

from games.models import Tournament
from games.queue import liveness
from getaway.backups import automatic
from getaway.backups import services as backups
from getaway.backups.retention import Trigger
from getaway.database import corruption, migrating
from getaway.database.schema import SchemaStatus
from getaway.management import base
from league.models import Deal, League


class Command(base.Command):
    help = "Load a backup, made on either database, by this release or an earlier one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--replace", action="store_true", help="overwrite what the site holds")
        parser.add_argument(
            "--no-upgrade",
            dest="upgrade",
            action="store_false",
            help="leave the database as the backup has it, to go back to that release",
        )

    def handle(self, *, file: Path, replace: bool, upgrade: bool, **options: Any) -> None:
        try:
            with backups.opened(file, upgrade=upgrade) as backup:
                if corruption.live_is_corrupt():
                    self._restore_over_damage(backup, replace=replace)
                elif not upgrade:
                    self._restore_without_upgrading(backup, replace=replace)
                else:
                    migrating.make_ready()
                    if backups.site_has_data():
                        self._back_up_current_data(replace=replace)
                    backups.restore(backup)
        except OSError as error:
            where = error.filename or "the data folder"
            raise CommandError(
                f"Cannot use {where}: {error.strerror}. Nothing is restored."
            ) from None
        except (DataError, IntegrityError) as error:
            raise CommandError(f"Nothing is restored: {str(error).splitlines()[0]}") from None
        automatic.clear_failure()
        if not upgrade:
            self.log("Restored. Now start the release that made this backup.")
            return
        self.log(
            f"Restored. Leagues: {League.objects.count()}. Deals: {Deal.objects.count():,}. "
            f"Tournaments: {Tournament.objects.for_listing().count():,}."
        )

    def _restore_over_damage(self, backup: BaseDatabaseWrapper, *, replace: bool) -> None:
        if not replace:
            raise CommandError("This site’s database is damaged. To overwrite it, add --replace.")
        kept = backups.restore_over_corrupt_file(backup)
        self.log(f"The database was damaged, and is kept as {kept}. Restart the site if it runs.")

    def _restore_without_upgrading(self, backup: BaseDatabaseWrapper, *, replace: bool) -> None:
        """It does not migrate first, because a migration that fails may be why it is needed."""
        if liveness.is_clock_running():
            raise CommandError("The site is running. Stop it, its workers and its clock first.")
        if migrating.refuse_if_newer() != SchemaStatus.EMPTY:
            self._back_up_current_data(replace=replace)
        backups.restore_with_schema(backup)

    def _back_up_current_data(self, *, replace: bool) -> None:
        if not replace:
            raise CommandError("This site already holds data. To overwrite it, add --replace.")
        self.log(f"What was here is kept in {backups.write_automatic(Trigger.BEFORE_RESTORING)}.")
