"""Finding damage in a SQLite file, and writing a good database over a damaged one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper

from getaway.backups import temp_files
from getaway.database import faults
from getaway.database.faults import Fault
from league.common import sqlite

_SECONDS_FOR_THE_LOCK = 20


def is_corrupt(file: Path) -> bool:
    """Whether the file's pages, indexes or foreign keys are damaged."""
    try:
        with closing(sqlite.connect(file)) as database:
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return True
            return database.execute("PRAGMA foreign_key_check").fetchone() is not None
    except UnicodeDecodeError:  # the error quotes a garbled schema
        return True
    except sqlite3.DatabaseError as error:
        if faults.cause_of(error) != Fault.DAMAGED:
            raise
        return True


def live_is_corrupt() -> bool:
    is_sqlite = connections["default"].vendor == "sqlite"
    return is_sqlite and _live_file().exists() and is_corrupt(_live_file())


def copy_live(to: Path) -> None:
    """Copy the live file and its write-ahead log, which may hold the latest results."""
    connections["default"].close()  # closing a file would drop SQLite's locks on it
    for suffix in ("-wal", ""):
        if (file := Path(f"{_live_file()}{suffix}")).exists():
            with temp_files.replacing(Path(f"{to}{suffix}")) as draft:
                draft.touch(mode=0o600)
                shutil.copyfile(file, draft)


def overwrite_live(source: BaseDatabaseWrapper) -> None:
    """Write into the live file, because a running site would go on using one that was replaced."""
    connections["default"].close()
    try:
        _overwrite(source)
    except sqlite3.DatabaseError as error:
        if faults.cause_of(error) != Fault.DAMAGED:
            raise
        # With no header, SQLite cannot even lock it.
        _live_file().write_bytes(b"")
        for suffix in ("-wal", "-shm"):
            Path(f"{_live_file()}{suffix}").unlink(missing_ok=True)
        _overwrite(source)


def _overwrite(source: BaseDatabaseWrapper) -> None:
    source.ensure_connection()
    with closing(sqlite.connect(_live_file(), timeout=_SECONDS_FOR_THE_LOCK)) as site:
        source.connection.backup(site)


def _live_file() -> Path:
    return Path(connections["default"].settings_dict["NAME"])
