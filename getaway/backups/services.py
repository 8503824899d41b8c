"""A backup is a SQLite database in a gzip file, whichever database it was made from.

gzip's checksum shows damage, and a backup from an earlier release is brought up to date by the
same migrations as a live database.
"""

import errno
import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from hashlib import file_digest
from pathlib import Path

from django.contrib.contenttypes.models import ContentType
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper

from games.models import Bot, Schedule, Tournament
from getaway import data_folder
from getaway.backups import copying, retention, temp_files
from getaway.backups.retention import Trigger
from getaway.database import corruption, disk_health, schema
from getaway.database.faults import Fault
from getaway.database.schema import SchemaStatus
from league.common import sqlite
from league.common.errors import Refusal
from league.models import Account, League
from league.nights import locking

_SQLITE_HEADER = b"SQLite format 3\0"
_GZIP_ERRORS = (gzip.BadGzipFile, EOFError, zlib.error)
_SPARE_BYTES = 2_000_000


class DatabaseDamaged(Refusal):
    """The live database, as opposed to a backup."""


def write(path: Path) -> None:
    """Write a consistent backup without blocking writers. It replaces `path` only once verified."""
    if path.exists() and not _looks_like_a_backup(path):
        raise Refusal(f"{path} exists, and is not a backup. Name another file.")
    with (
        temp_files.replacing(path) as draft,
        temp_files.folder(_folder_with_space(backup=path)) as folder,
    ):
        snapshot = folder / "snapshot.sqlite3"
        _take_snapshot(connections["default"], snapshot)
        if corruption.is_corrupt(snapshot):
            disk_health.record_fault(Fault.DAMAGED)
            raise DatabaseDamaged(
                f"{Fault.DAMAGED.cause}, so no backup was written or replaced. "
                f"{Fault.DAMAGED.cure}."
            )
        draft.touch(mode=0o600)
        with (
            snapshot.open("rb") as rows,
            draft.open("wb") as file,
            gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as packed,
        ):
            shutil.copyfileobj(rows, packed)
        if not _unpacks_to(draft, snapshot):
            raise Refusal(f"{path} did not read back as it was written. Try another disk.")


def write_automatic(trigger: Trigger) -> Path:
    """Write a backup into the data folder."""
    path = retention.new_path(f"{trigger}.sqlite3.gz")
    write(path)
    return path


@contextmanager
def opened(path: Path, *, upgrade: bool = True) -> Iterator[BaseDatabaseWrapper]:
    """Open a verified copy of the backup as a second database, and migrate it if `upgrade`."""
    if not (_looks_like_a_backup(path) or _is_unzipped(path)):
        raise Refusal(f"{path} is not a backup, or is damaged. Name one that `backup` wrote.")
    damaged = Refusal(f"{path} is damaged or cut short. Nothing is restored. Try another copy.")
    with (
        temp_files.folder(data_folder.path()) as folder,
        copying.sqlite_file(unpacked := folder / "unpacked.sqlite3") as database,
    ):
        try:
            _unpack(path, unpacked)
            tables = database.introspection.table_names()
        except (*_GZIP_ERRORS, DatabaseError):
            raise damaged from None
        if "league_league" not in tables:
            raise Refusal(f"{path} holds a database, but not Getaway’s.")
        if corruption.is_corrupt(unpacked):
            raise damaged
        if schema.status_of(database) == SchemaStatus.NEWER:
            raise Refusal(f"{path} is from a newer release. Upgrade Getaway, and then restore it.")
        if upgrade:
            schema.migrate_quietly(database)
        yield database


def restore(backup: BaseDatabaseWrapper) -> None:
    """Replace all the site's rows with the backup's, in one transaction."""
    with transaction.atomic():
        copying.replace_rows(source=backup, target=connections["default"])
        _invalidate_caches()
    _add_newer_permissions()


def restore_with_schema(backup: BaseDatabaseWrapper) -> None:
    """Restore the backup's schema as well as its rows, to go back to an earlier release."""
    live = connections["default"]
    if live.vendor == "sqlite":
        corruption.overwrite_live(backup)
        return
    with transaction.atomic():
        schema.drop_tables(live)
        schema.create_tables(live, like=backup)
        copying.replace_rows(source=backup, target=live)


def restore_over_corrupt_file(backup: BaseDatabaseWrapper) -> Path:
    """Replace a damaged SQLite file. Returns the path of a copy of the damaged one."""
    corruption.copy_live(kept := retention.new_path("damaged.sqlite3"))
    corruption.overwrite_live(backup)
    if schema.status_of(backup) == SchemaStatus.CURRENT:
        with transaction.atomic():
            _invalidate_caches()
        _add_newer_permissions()
    return kept


def site_has_data() -> bool:
    """Whether it holds more than a new site does."""
    added_bots = Bot.objects.exclude(kind=Bot.Kind.BUILT_IN)
    made = (Account.objects, League.objects, Schedule.objects, Tournament.objects.for_listing())
    return any(rows.exists() for rows in (*made, added_bots))


def _take_snapshot(live: BaseDatabaseWrapper, path: Path) -> None:
    if live.vendor == "sqlite":
        live.ensure_connection()
        with closing(sqlite.connect(path)) as copy:
            live.connection.backup(copy)
        return
    with copying.sqlite_file(path) as copy, transaction.atomic(), live.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        schema.create_tables(copy, like=live)
        copying.replace_rows(source=live, target=copy)


def _looks_like_a_backup(path: Path) -> bool:
    with suppress(*_GZIP_ERRORS), gzip.open(path) as packed:
        return packed.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER
    return False


def _is_unzipped(path: Path) -> bool:
    """Some browsers unzip what they download."""
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _unpack(path: Path, to: Path) -> None:
    if not _is_unzipped(path):
        with gzip.open(path) as packed, to.open("wb") as rows:
            shutil.copyfileobj(packed, rows)
        return
    shutil.copyfile(path, to)
    # It may be a site's own database, whose latest results are still in its write-ahead log.
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{path}-wal", f"{to}-wal")


def _unpacks_to(packed: Path, original: Path) -> bool:
    with suppress(*_GZIP_ERRORS), gzip.open(packed) as unpacked, original.open("rb") as expected:
        return file_digest(unpacked, "sha256").digest() == file_digest(expected, "sha256").digest()
    return False


def _folder_with_space(*, backup: Path) -> Path:
    """A folder for the snapshot. Filling the site's disk would stop results from being saved."""
    live = connections["default"]
    size = Path(live.settings_dict["NAME"]).stat().st_size if live.vendor == "sqlite" else 0
    for folder in (data_folder.path(), backup.parent):
        if shutil.disk_usage(folder).free > size * 3 // 2 + _SPARE_BYTES:
            return folder
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _invalidate_caches() -> None:
    """A running site may have cached data that is newer than the backup."""
    for league in League.objects.all():
        locking.invalidate_league(league)


def _add_newer_permissions() -> None:
    ContentType.objects.clear_cache()
    emit_post_migrate_signal(0, False, "default")
