"""Finding damage in a SQLite file, and writing a sound database over a damaged one."""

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


def is_in(file: Path) -> bool:
    """In its pages, its indexes or the references between its rows."""
    try:
        with closing(sqlite.connect(file)) as database:
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return True
            return database.execute("PRAGMA foreign_key_check").fetchone() is not None
    except UnicodeDecodeError:  # the error quotes a garbled schema
        return True
    except sqlite3.DatabaseError as error:
        if faults.behind(error) != Fault.DAMAGED:
            raise
        return True


def is_in_the_site() -> bool:
    return connections["default"].vendor == "sqlite" and _site().exists() and is_in(_site())


def copy_the_site(to: Path) -> None:
    """Byte for byte, with its log, which may hold the latest results."""
    connections["default"].close()  # closing a file would drop SQLite's locks on it
    for suffix in ("-wal", ""):
        if (file := Path(f"{_site()}{suffix}")).exists():
            with temp_files.replacing(Path(f"{to}{suffix}")) as draft:
                draft.touch(mode=0o600)
                shutil.copyfile(file, draft)


def overwrite_the_site(sound: BaseDatabaseWrapper) -> None:
    """Page by page, in one transaction. A running site would go on using a file that was moved."""
    connections["default"].close()
    try:
        _overwrite(sound)
    except sqlite3.DatabaseError as error:
        if faults.behind(error) != Fault.DAMAGED:
            raise
        # With no header, SQLite cannot even lock it.
        _site().write_bytes(b"")
        for suffix in ("-wal", "-shm"):
            Path(f"{_site()}{suffix}").unlink(missing_ok=True)
        _overwrite(sound)


def _overwrite(sound: BaseDatabaseWrapper) -> None:
    sound.ensure_connection()
    with closing(sqlite.connect(_site(), timeout=_SECONDS_FOR_THE_LOCK)) as site:
        sound.connection.backup(site)


def _site() -> Path:
    return Path(connections["default"].settings_dict["NAME"])
