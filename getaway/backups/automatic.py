"""The backups that nobody asks for: after a night closes, and daily if anything has changed."""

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
from getaway.backups.retention import Occasion
from getaway.database import disk_health
from getaway.database.faults import Fault
from league.common.errors import Refusal
from league.models import Night

logger = logging.getLogger(__name__)

DAY, HOUR = 24 * 60 * 60, 60 * 60
# These change while nobody is making anything.
_IDLE_MODELS = {"sessions.session", "games.worker", "league.topic"}
_IDLE_COLUMNS = {"last_login", "last_used_on"}


@dataclass
class BackupState:
    """Kept in a file, so that remembering a backup is no change to the database."""

    looked_at: float = 0
    wait: float = 0
    last_closing: str = ""
    digest: str = ""
    # Why the last try failed.
    trouble: str = ""

    @classmethod
    def load(cls) -> "BackupState":
        try:
            return cls(**json.loads(_memory_file().read_bytes()))
        except (OSError, TypeError, ValueError):
            return cls()

    def save(self) -> None:
        with suppress(OSError), temp_files.replacing(_memory_file()) as draft:
            draft.write_text(json.dumps(asdict(self)))


def remembered() -> BackupState:
    """Read again only when its file changes: a full disk cannot store that it was tried."""
    with suppress(OSError):
        return _as_of(_memory_file().stat().st_mtime_ns)
    return _as_of(None)


@lru_cache(maxsize=1)
def _as_of(written_at: int | None) -> BackupState:
    return BackupState.load()


def forget_trouble() -> None:
    """After a restore, the last failure was another database's. So the clock tries again now."""
    if BackupState.load().trouble:
        BackupState().save()


def back_up_if_due(memory: BackupState, *, daily_too: bool = True) -> None:
    """Between backups, this costs one look at an index."""
    # A closing time in the future, from a wrong clock or a file, would hide every later closing.
    closed = Night.objects.filter(closed_at__lte=timezone.now())
    closing = str(closed.aggregate(last=Max("closed_at"))["last"] or "")
    has_closed = closing not in ("", memory.last_closing)
    # A clock that was set back must not put the next one off.
    has_waited = not 0 <= time.time() - memory.looked_at < memory.wait
    if not (has_closed or (daily_too and has_waited)):
        return
    if not backups.site_has_data():
        return
    memory.looked_at, memory.wait, memory.last_closing = time.time(), DAY, closing
    try:
        # Before the backup, so that a change in between counts towards the next.
        digest = _digest()
        if digest != memory.digest or not any(each.is_routine for each in retention.backups()):
            made = backups.write_automatic(Occasion.NIGHT_CLOSED if has_closed else Occasion.DAILY)
            retention.prune(sparing=made)
        memory.digest, memory.trouble = digest, ""
    except (Error, OSError, Refusal, sqlite3.Error) as error:
        fault = Fault.DAMAGED if isinstance(error, backups.Damaged) else disk_health.note(error)
        memory.trouble = f"{fault.cause}. {fault.cure}." if fault else str(error).partition("\n")[0]
        memory.digest = ""
        memory.wait = DAY if fault == Fault.DAMAGED else HOUR
        logger.warning("The automatic backup failed. %s", memory.trouble)
    memory.save()


def _digest() -> str:
    """Of every row, so that no way of changing one has to remember to say so."""
    digest, quote = hashlib.blake2b(digest_size=16), connection.ops.quote_name
    for model in apps.get_models(include_auto_created=True):
        if model._meta.label_lower in _IDLE_MODELS:
            continue
        columns = [str(field.column) for field in model._meta.concrete_fields]
        listed = ", ".join(quote(each) for each in columns if each not in _IDLE_COLUMNS)
        table, key = quote(model._meta.db_table), quote(str(model._meta.pk.column))
        with connection.chunked_cursor() as cursor:
            cursor.execute(f"SELECT {listed} FROM {table} ORDER BY {key}")
            while rows := cursor.fetchmany(200):
                digest.update(repr((table, rows)).encode())
    return digest.hexdigest()


def _memory_file() -> Path:
    return data_folder.path() / "backups.json"
