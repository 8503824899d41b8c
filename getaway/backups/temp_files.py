"""Temporary files, which never replace a good file half written and are cleared after a crash."""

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
    """A private temporary folder. It is locked while in use, so an unlocked one is a leftover."""
    clear_leftovers(parent)
    directory = Path(mkdtemp(prefix=_PREFIX, dir=parent)).absolute()
    # The folder may be on any disk, so a file in the data folder tells `clear_leftovers` where.
    pointer = data_folder.path() / f"{directory.name}.where"
    try:
        with FileLock(directory / "lock"):
            # A full data folder must not stop a backup to another disk.
            with suppress(OSError):
                pointer.write_bytes(os.fsencode(directory))
            (directory / "files").mkdir()
            yield directory / "files"
    finally:
        shutil.rmtree(directory, ignore_errors=True)
        with suppress(OSError):
            pointer.unlink()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which atomically replaces `path` if the block raises no error."""
    path = path.resolve()
    with folder(path.parent) as directory:
        draft = directory / "draft"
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
    """Delete the temporary folders of processes that were killed."""
    data = data_folder.path()
    for parent in (data, *also_in):
        for each in parent.glob(f"{_PREFIX}*/"):
            _remove_if_unused(each)
    for pointer in data.glob(f"{_PREFIX}*.where"):
        with suppress(OSError):
            target = Path(os.fsdecode(pointer.read_bytes()))
            if target.name == pointer.stem:
                _remove_if_unused(target)
            # Keep the pointer while its disk is unplugged, since the disk may come back.
            if target.name != pointer.stem or (target.parent.exists() and not target.exists()):
                pointer.unlink()


def _remove_if_unused(directory: Path) -> None:
    with suppress(OSError):  # a lock that is held raises one too
        is_new = abs(time.time() - directory.stat().st_mtime) < _SECONDS_TO_TAKE_THE_LOCK
        if directory.is_dir() and ((directory / "files").exists() or not is_new):
            with FileLock(directory / "lock", blocking=False):
                pass
            shutil.rmtree(directory)
