"""A backup is a SQLite database in a gzip file, whichever database it was made from.

gzip's checksum shows damage, and a backup from an earlier release is brought up to date by the
same migrations as a live database.
"""

import gzip
import os
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.contrib.contenttypes.models import ContentType
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connections, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.utils import timezone

from games.models import Bot, Schedule, Tournament
from getaway import data_folder
from getaway.database import copying, schema
from getaway.database.schema import Age
from league.common.errors import Refusal
from league.models import Account, League
from league.nights import locking

_SQLITE_HEADER = b"SQLite format 3\0"
_DAMAGE = (gzip.BadGzipFile, EOFError, zlib.error)


def write(path: Path) -> None:
    """As of one moment, without holding anyone up. An older backup there is replaced only whole."""
    if path.exists() and not _looks_like_a_backup(path):
        raise Refusal(f"{path} exists, and is not a backup. Name another file.")
    with _scratch_file() as snapshot, TemporaryDirectory(dir=path.parent) as folder:
        _take_snapshot(connections["default"], snapshot)
        draft = Path(folder, "backup")
        draft.touch(mode=0o600)
        with snapshot.open("rb") as rows, draft.open("wb") as file:
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file) as packed:
                shutil.copyfileobj(rows, packed)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def write_to_data_folder(occasion: str) -> Path:
    folder = data_folder.path() / "backups"
    folder.mkdir(exist_ok=True)
    path = folder / f"{timezone.now():%Y-%m-%d-%H%M%S-%f}-{occasion}.sqlite3.gz"
    write(path)
    return path


@contextmanager
def opened(path: Path) -> Iterator[BaseDatabaseWrapper]:
    """Checked, and brought up to this release, with nothing of the site's touched."""
    if not _looks_like_a_backup(path):
        raise Refusal(f"{path} is not a backup, or is damaged. Name one that `backup` wrote.")
    damaged = Refusal(f"{path} is damaged or cut short, so nothing is restored. Try another copy.")
    with _scratch_file() as unpacked, copying.sqlite_file(unpacked) as database:
        try:
            with gzip.open(path) as packed, unpacked.open("wb") as rows:
                shutil.copyfileobj(packed, rows)
            if database.cursor().execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise damaged
        except (*_DAMAGE, DatabaseError):
            raise damaged from None
        if "league_league" not in database.introspection.table_names():
            raise Refusal(f"{path} holds a database, but not Getaway’s.")
        if schema.age_of(database) == Age.NEWER:
            raise Refusal(f"{path} is from a newer release. Upgrade Getaway, and then restore it.")
        schema.migrate_quietly(database)
        yield database


def restore(backup: BaseDatabaseWrapper) -> None:
    """In place of everything, in one transaction."""
    with transaction.atomic():
        copying.replace_rows(source=backup, target=connections["default"])
        # A site that is running has cached what came after the backup.
        for league in League.objects.all():
            locking.outdate_everything(league)
    ContentType.objects.clear_cache()
    emit_post_migrate_signal(0, False, "default")  # adds the permissions of any newer models


def site_has_data() -> bool:
    """Beyond what a new site makes for itself."""
    added_bots = Bot.objects.exclude(kind=Bot.Kind.BUILT_IN)
    made = (Account.objects, League.objects, Schedule.objects, Tournament.objects.for_listing())
    return any(rows.exists() for rows in (*made, added_bots))


def _take_snapshot(live: BaseDatabaseWrapper, path: Path) -> None:
    if live.vendor == "sqlite":
        live.ensure_connection()
        with closing(sqlite3.connect(path)) as copy:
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


@contextmanager
def _scratch_file() -> Iterator[Path]:
    # The data folder is on a disk with room for a database, which /tmp may not be.
    with TemporaryDirectory(dir=data_folder.path()) as folder:
        yield Path(folder, "scratch.sqlite3")
