"""The folder that holds the SQLite file, the secret key and the embedded queue."""

import os
import secrets
import tempfile
from functools import cache
from pathlib import Path

from django.core.exceptions import ImproperlyConfigured
from filelock import FileLock
from platformdirs import user_data_path


def path() -> Path:
    chosen = os.environ.get("GETAWAY_DATA")
    return Path(chosen).expanduser().absolute() if chosen else user_data_path("getaway")


def prepare() -> None:
    try:
        path().mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path()).close()
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot write to the data folder {path()}: {error.strerror}.\n"
            "Set GETAWAY_DATA to a folder that you can write to."
        ) from None


def lock(purpose: str) -> FileLock:
    return FileLock(path() / f"{purpose}.lock")


@cache
def secret_key() -> str:
    file = path() / "secret-key"
    with lock("secret-key"):
        file.touch(mode=0o600)
        if not file.read_text():
            file.write_text(secrets.token_urlsafe(50))
        return file.read_text()
