"""SQLite connections that never run a checkpoint while another connection is writing.

Up to SQLite 3.51.2, a checkpoint that races a commit can lose that commit: the "WAL-reset bug".
Python uses whichever SQLite the system has, and half of our systems have no wheel of a newer one.
So SQLite's automatic checkpoints are off, and ours hold the write lock. The only other checkpoint
is made as the last connection closes, and that one locks the whole file.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

# About where SQLite would make a checkpoint by itself.
MAX_LOG_BYTES = 4_000_000


class Connection(sqlite3.Connection):
    def __init__(self, database: str | Path, *args: Any, **options: Any) -> None:
        super().__init__(database, *args, **options)
        self._path, self._changes_seen = database, 0
        super().execute("PRAGMA wal_autocheckpoint=0")
        # The log is cut back when it starts again, so its size shows when a checkpoint is due.
        super().execute(f"PRAGMA journal_size_limit={MAX_LOG_BYTES}")

    def cursor(self, *args: Any, **options: Any) -> Any:
        if self.total_changes != self._changes_seen and not self.in_transaction:
            self._changes_seen = self.total_changes
            # If another connection is writing, or the disk is full, a later write tries again.
            with suppress(OSError, sqlite3.OperationalError):
                if Path(f"{self._path}-wal").stat().st_size > MAX_LOG_BYTES:
                    self._checkpoint()
        return super().cursor(*args, **options)

    def execute(self, sql: str, parameters: Any = (), /) -> Any:
        return self.cursor().execute(sql, parameters)

    def _checkpoint(self) -> None:
        """A connection cannot make a checkpoint inside its own transaction, so this takes two.

        A FULL checkpoint would take the lock itself, but goes on without it if the lock is busy.
        """
        with (
            closing(connect(self._path, timeout=0)) as holder,
            closing(connect(self._path, timeout=0)) as copier,
        ):
            for setting in ("synchronous", "fullfsync"):
                (value,) = super().execute(f"PRAGMA {setting}").fetchone()
                copier.execute(f"PRAGMA {setting}={value}")
            holder.execute("BEGIN IMMEDIATE")
            copier.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()


def connect(path: Path | str, **options: Any) -> Connection:
    return sqlite3.connect(path, factory=Connection, **options)  # noqa: TID251
