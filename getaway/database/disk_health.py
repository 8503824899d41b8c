"""Whether the database is intact and writable. Costly checks run only after a failure."""

import os
import secrets
import shutil
import sqlite3
import threading
from contextlib import suppress
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection
from django.utils import timezone

from getaway import data_folder
from getaway.database import corruption, faults
from getaway.database.faults import Fault

_LEAST_FREE_BYTES = 256_000
# Larger than a recorded result, so that the trial write fails wherever that would.
_TRIAL_BYTES = 128_000

# Empty marker files, which tell the other processes about a failure.
_WRITE_FAILED, _DAMAGE_SEEN = "write-failed", "damage-met"
# For when even a marker file cannot be written.
_has_failed_here = threading.Event()


def record_error(error: BaseException | None) -> Fault | None:
    """If the disk or the database file caused this error, record that and return the fault."""
    fault = faults.cause_of(error)
    if fault:
        record_fault(fault)
    return fault


def record_fault(fault: Fault) -> None:
    """Make health checks test for this fault until one finds it gone."""
    if fault != Fault.DAMAGED:
        _has_failed_here.set()
    with suppress(OSError):
        _marker(_DAMAGE_SEEN if fault == Fault.DAMAGED else _WRITE_FAILED).touch()


def check(*, by_writing: bool = False) -> Fault | None:
    try:
        if seen := _cheap_checks():
            return seen
        if _marker(_DAMAGE_SEEN).exists():
            if corruption.live_is_corrupt():
                return Fault.DAMAGED
            _marker(_DAMAGE_SEEN).unlink(missing_ok=True)
        if by_writing or _has_failed_here.is_set() or _marker(_WRITE_FAILED).exists():
            _try_a_write()
            _has_failed_here.clear()
            _marker(_WRITE_FAILED).unlink(missing_ok=True)
    except (DatabaseError, OSError, sqlite3.Error) as error:
        return record_error(error)
    return None


def _cheap_checks() -> Fault | None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only")
            return Fault.READ_ONLY if cursor.fetchone() == ("on",) else None
    file = Path(connection.settings_dict["NAME"])
    if not all(os.access(each, os.W_OK) for each in (file, file.parent) if each.exists()):
        return Fault.READ_ONLY
    return Fault.FULL if shutil.disk_usage(file.parent).free < _LEAST_FREE_BYTES else None


def _try_a_write() -> None:
    """It writes an expired session, which the clock would clear if it were left behind."""
    Session.objects.create(
        session_key=secrets.token_hex(16),
        session_data=secrets.token_urlsafe(_TRIAL_BYTES),
        expire_date=timezone.now(),
    ).delete()


def _marker(name: str) -> Path:
    return data_folder.path() / name
