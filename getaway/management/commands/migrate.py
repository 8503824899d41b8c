from typing import Any

from django.core.management.commands import migrate

from getaway.database import migrating
from getaway.management import base


class Command(base.Command, migrate.Command):
    help = "Back the database up, and upgrade it. `serve` does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with migrating.with_backup(even_if_current=bool(options["app_label"])):
            super().handle(*args, **options)
