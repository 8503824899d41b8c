"""Whether the database can be written to. To ask writes nothing, until a write has failed."""

import os
import secrets
import shutil
import threading
from contextlib import suppress
from pathlib import Path

from django.contrib.sessions.models import Session
from django.db import DatabaseError, connection
from django.utils import timezone

from getaway import data_folder
from getaway.database import faults
from getaway.database.faults import Fault

_LEAST_FREE_BYTES = 256_000
# More than a tap, so that it cannot fit where a tap did not.
_TRIAL_BYTES = 128_000

# For when the disk will not take even the empty file that tells the other processes.
_has_failed_here = threading.Event()


def note(error: BaseException | None) -> Fault | None:
    """If the disk is behind this error, doubt it until a write succeeds."""
    fault = faults.behind(error)
    if fault and fault != Fault.DAMAGED:
        _has_failed_here.set()
        with suppress(OSError):
            _mark().touch()
    return fault


def fault(*, by_writing: bool = False) -> Fault | None:
    try:
        if seen := _plain_to_see():
            return seen
        if by_writing or _has_failed_here.is_set() or _mark().exists():
            _try_a_write()
            _has_failed_here.clear()
            _mark().unlink(missing_ok=True)
    except (DatabaseError, OSError) as error:
        return note(error)
    return None


def _plain_to_see() -> Fault | None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SHOW transaction_read_only")
            return Fault.READ_ONLY if cursor.fetchone() == ("on",) else None
    file = Path(connection.settings_dict["NAME"])
    if not all(os.access(each, os.W_OK) for each in (file, file.parent) if each.exists()):
        return Fault.READ_ONLY
    return Fault.FULL if shutil.disk_usage(file.parent).free < _LEAST_FREE_BYTES else None


def _try_a_write() -> None:
    """A session that has expired, since one that is left behind is cleared away."""
    Session.objects.create(
        session_key=secrets.token_hex(16),
        session_data=secrets.token_urlsafe(_TRIAL_BYTES),
        expire_date=timezone.now(),
    ).delete()


def _mark() -> Path:
    return data_folder.path() / "write-failed"
