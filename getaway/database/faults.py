"""Telling a fault of the disk, or of the file on it, from a mistake in the code."""

import errno
import sqlite3
from collections.abc import Iterator
from enum import Enum

from django.db import OperationalError


class Fault(Enum):
    FULL = "The disk is full", "Free some space on it"
    READ_ONLY = "The disk or the database is read-only", "Make it writable"
    FAILING = "The disk failed to read or write", "Check the disk, and that it has room"
    DAMAGED = "The database is damaged", "Restore a backup, with `getaway restore FILE --replace`"

    def __init__(self, cause: str, cure: str) -> None:
        self.cause, self.cure = cause, cure

    @property
    def advice(self) -> str:
        return f"{self.cause}. {self.cure}."

    @property
    def message(self) -> str:
        return f"{self.cause}, so nothing was saved. {self.cure}, and try again."


_SQLITE_CODES = {
    sqlite3.SQLITE_FULL: Fault.FULL,
    sqlite3.SQLITE_READONLY: Fault.READ_ONLY,
    sqlite3.SQLITE_IOERR: Fault.FAILING,
    sqlite3.SQLITE_CANTOPEN: Fault.FAILING,
    sqlite3.SQLITE_CORRUPT: Fault.DAMAGED,
    sqlite3.SQLITE_NOTADB: Fault.DAMAGED,
}
_POSTGRESQL_CODES = {
    "53100": Fault.FULL,
    "25006": Fault.READ_ONLY,
    "58030": Fault.FAILING,
    "XX001": Fault.DAMAGED,
    "XX002": Fault.DAMAGED,
}
_OS_CODES: dict[int | None, Fault] = {
    errno.ENOSPC: Fault.FULL,
    errno.EDQUOT: Fault.FULL,
    errno.EFBIG: Fault.FULL,
    errno.EROFS: Fault.READ_ONLY,
    errno.EIO: Fault.FAILING,
}
# SQLSTATEs: none at all, or those of a server that is stopping, has crashed or is starting.
_NO_ANSWER = (None, "57P01", "57P02", "57P03")


def cause_of(error: BaseException | None) -> Fault | None:
    return next(filter(None, map(_fault_in, _chain(error))), None)


def is_unreachable(error: BaseException | None) -> bool:
    """Whether PostgreSQL is down or cut off. A write that was under way may or may not be saved."""
    return any(
        isinstance(each, OperationalError) and getattr(each.__cause__, "sqlstate", "") in _NO_ANSWER
        for each in _chain(error)
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    """The error and its causes. Django wraps a driver's error, and a failed rollback does again."""
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _fault_in(error: BaseException) -> Fault | None:
    if isinstance(error, sqlite3.Error):
        return _SQLITE_CODES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if isinstance(error, FileNotFoundError) and "No usable temporary" in str(error.strerror):
        return Fault.FAILING  # `tempfile` could write nowhere, and does not say why
    if isinstance(error, OSError):
        return _OS_CODES.get(error.errno)
    return _POSTGRESQL_CODES.get(getattr(error, "sqlstate", ""))
