from typing import Any

from django.core.management.commands import migrate
from django.db import connections

from getaway.database import migrating, schema
from getaway.database.schema import SchemaStatus
from getaway.management import base


class Command(base.Command, migrate.Command):
    help = "Back the database up, and upgrade it. `serve` does this by itself."

    def handle(self, *args: Any, **options: Any) -> None:
        if options["plan"] or options["check_unapplied"]:
            super().handle(*args, **options)
            return
        with migrating.with_backup(even_if_current=bool(options["app_label"])) as status:
            is_partial = options["app_label"] or options["fake"] or options["fake_initial"]
            if status == SchemaStatus.EMPTY and not is_partial:
                schema.create_tables(connections["default"])
                if options["verbosity"]:
                    self.log("Created the database’s tables.")
            super().handle(*args, **options)
