"""Small JSON files in the data folder, by which the processes of one computer share a dataclass."""

import json
import secrets
import time
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings

State = TypeVar("State")

_TRIES, _SECONDS_BETWEEN_TRIES = 6, 0.06


def read(name: str, kind: type[State]) -> State:
    """A file that is missing or damaged gives the dataclass's defaults."""
    try:
        return kind(**json.loads(Path(settings.DATA_FOLDER, name).read_bytes()))
    except (OSError, ValueError, TypeError):
        return kind()


def write(name: str, state: Any) -> None:
    write_atomically(Path(settings.DATA_FOLDER, name), json.dumps(asdict(state)))


def write_atomically(file: Path, text: str) -> None:
    """A reader never sees the file half written."""
    draft = file.with_name(f"{file.name}.{secrets.token_hex(4)}.draft")
    try:
        draft.write_text(text)
        _replace(file, by=draft)
    finally:
        with suppress(OSError):
            draft.unlink()


def _replace(file: Path, *, by: Path) -> None:
    """Windows refuses while a reader or a virus scanner has either file open."""
    for _ in range(_TRIES - 1):
        with suppress(PermissionError):
            by.replace(file)
            return
        time.sleep(_SECONDS_BETWEEN_TRIES)
    by.replace(file)
