"""The backups in the data folder: their names, and which are worth keeping."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from django.db.models import TextChoices
from django.utils import timezone

from getaway import data_folder

_STAMP = "%Y-%m-%d-%H%M%S-%f"
_NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{6}-\d{6})-([a-z-]+)\.sqlite3\.gz")
# Keep the 5 newest backups, and the last one of each of 7 days, 5 weeks, 12 months and 100 years.
# Only periods that have a backup count, so neither a long break nor a wrong clock deletes them all.
_KEEP = {_STAMP: 5, "%Y-%m-%d": 7, "%G-%V": 5, "%Y-%m": 12, "%Y": 100}


class Trigger(TextChoices):
    NIGHT_CLOSED = "night-closed", "After a night"
    DAILY = "daily", "Daily"
    BEFORE_MIGRATING = "before-migrating", "Before an upgrade"
    BEFORE_RESTORING = "before-restoring", "Before a restore"


@dataclass(frozen=True)
class Backup:
    path: Path
    at: datetime
    trigger: Trigger
    size: int

    @property
    def is_routine(self) -> bool:
        return self.trigger in (Trigger.NIGHT_CLOSED, Trigger.DAILY)


def folder() -> Path:
    return data_folder.path() / "backups"


def new_path(ending: str) -> Path:
    folder().mkdir(exist_ok=True)
    return folder() / f"{timezone.now():{_STAMP}}-{ending}"


def backups() -> list[Backup]:
    """Newest first. Any that a wrong clock dated in the future come last."""
    found, now = filter(None, map(_read, folder().glob("*.gz"))), timezone.now()
    return sorted(found, key=lambda backup: (backup.at <= now, backup.at), reverse=True)


def prune(*, sparing: Path) -> None:
    for backup in surplus([each for each in backups() if each.is_routine]):
        if backup.path != sparing:
            # Windows refuses while it is being downloaded. It goes after a later backup.
            with suppress(PermissionError):
                backup.path.unlink(missing_ok=True)


def surplus(newest_first: Sequence[Backup]) -> list[Backup]:
    kept: set[Backup] = set()
    for period, count in _KEEP.items():
        last_of: dict[str, Backup] = {}
        for backup in newest_first:
            last_of.setdefault(backup.at.strftime(period), backup)
        kept.update(list(last_of.values())[:count])
    return [backup for backup in newest_first if backup not in kept]


def _read(path: Path) -> Backup | None:
    if not (name := _NAME.fullmatch(path.name)):
        return None
    try:
        at = datetime.strptime(name[1], _STAMP).replace(tzinfo=UTC)
        return Backup(path, at, Trigger(name[2]), path.stat().st_size)
    except (ValueError, FileNotFoundError):
        return None
