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
from getaway.backups.retention import Occasion
from getaway.database import corruption, disk_health, schema
from getaway.database.faults import Fault
from getaway.database.schema import SchemaStatus
from league.common import sqlite
from league.common.errors import Refusal
from league.models import Account, League, StagingArea
from league.nights import locking

_SQLITE_HEADER = b"SQLite format 3\0"
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error)
_SPARE_BYTES = 2_000_000


class Damaged(Refusal):
    """The site's own database is."""


def write(path: Path) -> None:
    """As of one moment, without holding anyone up. Only a checked one replaces an older one."""
    if path.exists() and not _looks_like_a_backup(path):
        raise Refusal(f"{path} exists, and is not a backup. Name another file.")
    with temp_files.replacing(path) as draft, temp_files.folder(_with_room(or_else=path)) as folder:
        snapshot = folder / "snapshot.sqlite3"
        _take_snapshot(connections["default"], snapshot)
        if corruption.is_in(snapshot):
            disk_health.doubt(Fault.DAMAGED)
            raise Damaged(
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


def write_automatic(occasion: Occasion) -> Path:
    """Write one into the data folder."""
    path = retention.new_path(f"{occasion}.sqlite3.gz")
    write(path)
    return path


@contextmanager
def opened(path: Path, *, upgrade: bool = True) -> Iterator[BaseDatabaseWrapper]:
    """A checked copy, brought up to this release if asked. Nothing of the site's is touched."""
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
        except (*_DAMAGE, DatabaseError):
            raise damaged from None
        if "league_league" not in tables:
            raise Refusal(f"{path} holds a database, but not Getaway’s.")
        if corruption.is_in(unpacked):
            raise damaged
        if schema.status_of(database) == SchemaStatus.NEWER:
            raise Refusal(f"{path} is from a newer release. Upgrade Getaway, and then restore it.")
        if upgrade:
            schema.migrate_quietly(database)
            # Work that was under way then must not go on from where it has got to since.
            StagingArea.objects.using(database.alias).update(is_rubbish=True)
        yield database


def restore(backup: BaseDatabaseWrapper) -> None:
    """In place of everything, in one transaction."""
    with transaction.atomic():
        copying.replace_rows(source=backup, target=connections["default"])
        _outdate_caches()
    _add_newer_permissions()


def restore_with_its_tables(backup: BaseDatabaseWrapper) -> None:
    """In one transaction. The database is then as the release that made the backup left it."""
    live = connections["default"]
    if live.vendor == "sqlite":
        corruption.overwrite_the_site(backup)
        return
    with transaction.atomic(), live.cursor() as cursor:
        schema.drop_tables(live)
        schema.migrate_quietly(live, like=backup)
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")  # migrations make some of them immediate
        copying.replace_rows(source=backup, target=live)


def restore_over_damage(backup: BaseDatabaseWrapper) -> Path:
    """Returns where the damaged file is kept."""
    corruption.copy_the_site(kept := retention.new_path("damaged.sqlite3"))
    corruption.overwrite_the_site(backup)
    if schema.status_of(backup) == SchemaStatus.CURRENT:
        with transaction.atomic():
            _outdate_caches()
        _add_newer_permissions()
    return kept


def site_has_data() -> bool:
    """Beyond what a new site makes for itself."""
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
        schema.migrate_quietly(copy, like=live)
        copying.replace_rows(source=live, target=copy)


def _looks_like_a_backup(path: Path) -> bool:
    with suppress(*_DAMAGE), gzip.open(path) as packed:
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
    # It may be a site's own database, whose latest results are still in its log.
    with suppress(FileNotFoundError):
        shutil.copyfile(f"{path}-wal", f"{to}-wal")


def _unpacks_to(packed: Path, original: Path) -> bool:
    with suppress(*_DAMAGE), gzip.open(packed) as ours, original.open("rb") as theirs:
        return file_digest(ours, "sha256").digest() == file_digest(theirs, "sha256").digest()
    return False


def _with_room(*, or_else: Path) -> Path:
    """Where to put the snapshot. To fill the site's own disk with it would stop the night."""
    live = connections["default"]
    size = Path(live.settings_dict["NAME"]).stat().st_size if live.vendor == "sqlite" else 0
    for folder in (data_folder.path(), or_else.parent):
        if shutil.disk_usage(folder).free > size * 3 // 2 + _SPARE_BYTES:
            return folder
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def _outdate_caches() -> None:
    """A site that is running has cached what came after the backup."""
    for league in League.objects.all():
        locking.outdate_everything(league)


def _add_newer_permissions() -> None:
    ContentType.objects.clear_cache()
    emit_post_migrate_signal(0, False, "default")
