import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connections

from getaway import data_folder
from getaway.backups import retention
from getaway.backups import services as backups
from getaway.backups.retention import Trigger
from getaway.database import schema
from getaway.database.schema import SchemaStatus
from league.common.errors import Refusal

_ADVISORY_LOCK = int.from_bytes(b"getaway")


def make_ready(*, may_upgrade: bool = True) -> None:
    """Create or migrate the database, if it needs that."""
    with _migration_lock():
        status = refuse_if_newer()
    if status == SchemaStatus.OLDER and not may_upgrade:
        raise Refusal(
            "The database is from an earlier release than this one. "
            "Run the same release as the site, or upgrade the site first."
        )
    if status != SchemaStatus.CURRENT:
        call_command("migrate", verbosity=0, interactive=False)


@contextmanager
def with_backup(*, even_if_current: bool) -> Iterator[SchemaStatus]:
    """Lock and back up around a block that migrates. If the backup fails, it does not run."""
    with _migration_lock():
        status = refuse_if_newer()
        if status == SchemaStatus.OLDER or (status == SchemaStatus.CURRENT and even_if_current):
            _back_up()
        yield status


def _back_up() -> None:
    try:
        kept = backups.write_automatic(Trigger.BEFORE_MIGRATING)
    except OSError as error:
        raise Refusal(
            f"Cannot write a backup into {retention.folder()}: {error.strerror}. "
            "So the database has not been upgraded."
        ) from None
    print(
        "Backed the database up before upgrading it. To go back, stop the site and run:\n"
        f'getaway restore "{kept}" --replace --no-upgrade',
        file=sys.stderr,
    )


def refuse_if_newer() -> SchemaStatus:
    status = schema.status_of(connections["default"])
    if status == SchemaStatus.NEWER:
        raise Refusal("The database is from a newer release than this one. Upgrade Getaway here.")
    return status


@contextmanager
def _migration_lock() -> Iterator[None]:
    database = connections["default"]
    if database.vendor == "sqlite":
        with data_folder.lock("migrate"):
            yield
        return
    # Other machines share this database, but not the data folder.
    with database.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
