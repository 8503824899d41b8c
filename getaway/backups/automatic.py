"""Automatic backups: after a night closes, and daily if anything has changed."""

import hashlib
import json
import logging
import sqlite3
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import lru_cache
from pathlib import Path

from django.apps import apps
from django.db import Error, connection
from django.db.models import Max
from django.utils import timezone

from getaway import data_folder
from getaway.backups import retention, temp_files
from getaway.backups import services as backups
from getaway.backups.retention import Trigger
from getaway.database import disk_health
from getaway.database.faults import Fault
from league.common.errors import Refusal
from league.models import Night

logger = logging.getLogger(__name__)

DAY, HOUR = 24 * 60 * 60, 60 * 60
# Changes to these alone are not worth a backup.
_IGNORED_MODELS = {"sessions.session", "games.worker", "league.topic"}
_IGNORED_COLUMNS = {"last_login", "last_used_on"}


@dataclass
class BackupState:
    """Kept in a file, so that recording a backup does not itself change the database."""

    # When a backup was last considered, and the seconds from then until the next.
    looked_at: float = 0
    wait: float = 0
    last_closing: str = ""
    digest: str = ""
    # Why the last try failed.
    trouble: str = ""

    @classmethod
    def load(cls) -> "BackupState":
        try:
            return cls(**json.loads(_state_file().read_bytes()))
        except (OSError, TypeError, ValueError):
            return cls()

    def save(self) -> None:
        with suppress(OSError), temp_files.replacing(_state_file()) as draft:
            draft.write_text(json.dumps(asdict(self)))


def cached_state() -> BackupState:
    """Cached until its file changes, so a failure is remembered even if the disk is too full."""
    with suppress(OSError):
        return _load_cached(_state_file().stat().st_mtime_ns)
    return _load_cached(None)


@lru_cache(maxsize=1)
def _load_cached(written_at: int | None) -> BackupState:
    return BackupState.load()


def clear_failure() -> None:
    """After a restore, the last failure no longer applies, so let the clock try again at once."""
    if BackupState.load().trouble:
        BackupState().save()


def back_up_if_due(state: BackupState, *, daily_too: bool = True) -> None:
    """When none is due, this costs one indexed query."""
    # A closing time in the future, from a wrong clock or a file, would hide every later closing.
    closed = Night.objects.filter(closed_at__lte=timezone.now())
    closing = str(closed.aggregate(last=Max("closed_at"))["last"] or "")
    has_closed = closing not in ("", state.last_closing)
    # A clock that was set back must not delay the next backup.
    has_waited = not 0 <= time.time() - state.looked_at < state.wait
    if not (has_closed or (daily_too and has_waited)):
        return
    if not backups.site_has_data():
        return
    state.looked_at, state.wait, state.last_closing = time.time(), DAY, closing
    try:
        # Taken before the backup, so that a change made meanwhile causes another backup.
        digest = _digest()
        if digest != state.digest or not any(each.is_routine for each in retention.backups()):
            made = backups.write_automatic(Trigger.NIGHT_CLOSED if has_closed else Trigger.DAILY)
            retention.prune(sparing=made)
        state.digest, state.trouble = digest, ""
    except (Error, OSError, Refusal, sqlite3.Error) as error:
        is_damaged = isinstance(error, backups.DatabaseDamaged)
        fault = Fault.DAMAGED if is_damaged else disk_health.record_error(error)
        state.trouble = fault.advice if fault else str(error).partition("\n")[0]
        state.digest = ""
        state.wait = DAY if fault == Fault.DAMAGED else HOUR
        logger.warning("The automatic backup failed. %s", state.trouble)
    state.save()


def _digest() -> str:
    """A hash of every row, which detects a change however it was made."""
    digest, quote = hashlib.blake2b(digest_size=16), connection.ops.quote_name
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label_lower in _IGNORED_MODELS:
            continue
        columns = [str(field.column) for field in model._meta.concrete_fields]
        listed = ", ".join(quote(each) for each in columns if each not in _IGNORED_COLUMNS)
        table, key = quote(model._meta.db_table), quote(str(model._meta.pk.column))
        with connection.chunked_cursor() as cursor:
            cursor.execute(f"SELECT {listed} FROM {table} ORDER BY {key}")
            while rows := cursor.fetchmany(200):
                digest.update(repr((table, rows)).encode())
    return digest.hexdigest()


def _state_file() -> Path:
    return data_folder.path() / "backups.json"
