"""Unfinished files. They never take a good one's place, and do not outlast a kill for long."""

import os
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock

from getaway import data_folder

_PREFIX = ".getaway-scratch-"
_SECONDS_TO_TAKE_THE_LOCK = 60


@contextmanager
def folder(parent: Path) -> Iterator[Path]:
    """Private, and locked while in use. The system drops the lock of a process that dies."""
    clear_leftovers(parent)
    made = Path(mkdtemp(prefix=_PREFIX, dir=parent)).absolute()
    note = data_folder.path() / f"{made.name}.where"
    try:
        with FileLock(made / "lock"):
            # A full data folder must not stop a backup to another disk.
            with suppress(OSError):
                note.write_bytes(os.fsencode(made))
            (made / "files").mkdir()
            yield made / "files"
    finally:
        shutil.rmtree(made, ignore_errors=True)
        with suppress(OSError):
            note.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write and check. If the block ends well, it becomes `path` in one step."""
    path = path.resolve()
    with folder(path.parent) as beside:
        draft = beside / "draft"
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(path)
    # So that the new name survives a power cut. Windows cannot open a folder.
    with suppress(OSError):
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def clear_leftovers(*also_in: Path) -> None:
    """Of processes that were killed, wherever they were writing."""
    home = data_folder.path()
    for parent in (home, *also_in):
        for each in parent.glob(f"{_PREFIX}*/"):
            _remove_if_unused(each)
    for note in home.glob(f"{_PREFIX}*.where"):
        with suppress(OSError):
            noted = Path(os.fsdecode(note.read_bytes()))
            if noted.name == note.stem:
                _remove_if_unused(noted)
            # A disk that is unplugged may come back.
            if noted.name != note.stem or (noted.parent.exists() and not noted.exists()):
                note.unlink()


def _remove_if_unused(made: Path) -> None:
    with suppress(OSError):  # a lock that is held raises one too
        is_new = abs(time.time() - made.stat().st_mtime) < _SECONDS_TO_TAKE_THE_LOCK
        if made.is_dir() and ((made / "files").exists() or not is_new):
            with FileLock(made / "lock", blocking=False):
                pass
            shutil.rmtree(made)
