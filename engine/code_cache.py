"""Where machine code is kept, and who is compiling it. Importing this does not load numba."""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name

from filelock import BaseFileLock, FileLock, Timeout
from platformdirs import user_cache_path

_JIT = Path(__file__).with_name("jit.py")
_NUMBA_SETTINGS = "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_DISABLE_JIT"


@dataclass(frozen=True)
class CompiledPart:
    """Functions that one process compiles together, because they share most of their code."""

    name: str
    # Every file, or folder of Python files, that its machine code depends on.
    sources: tuple[Path, ...]
    # As "module:function". It calls each of the part's functions, and so compiles it.
    warm_up: str = ""

    @cached_property
    def folder(self) -> Path:
        """It is named after the sources, so that only a change to one of them compiles again.

        numba's own check looks only at the file of the function called, so it would go on running
        old code after an edit to any other.
        """
        digest = hashlib.sha256(version("numba").encode())
        for source in (_JIT, *self.sources):
            for file in sorted(source.rglob("*.py")) or [source]:
                digest.update(file.read_bytes())
        root = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("getaway"))
        return root.absolute() / digest.hexdigest()[:16]

    @cached_property
    def can_be_kept(self) -> bool:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except OSError:
            return False
        return True

    @property
    def compiled_at(self) -> float | None:
        """When the last of its functions reached the cache, if it has."""
        try:
            return self._marker.stat().st_mtime
        except OSError:
            return None

    @property
    def is_compiled(self) -> bool:
        return self.compiled_at is not None

    @property
    def is_being_compiled(self) -> bool:
        """By another thread or process. If that is killed, its lock is gone too."""
        if self.is_compiled:
            return False
        with self.lock(waits=False) as has_lock:
            return not has_lock

    def compile_now(self) -> None:
        """Compile it, or load it from the cache, so that no later call has to."""
        with self.lock():
            resolve_name(self.warm_up)()
            if self.can_be_kept and not self.is_compiled:
                self._marker.touch()

    @contextmanager
    def lock(self, *, waits: bool = True) -> Iterator[bool]:
        """Compile under this, to use another's result rather than repeat its work.

        Yields whether the lock was had. A thread that holds it may take it again.
        """
        with ExitStack() as held:
            try:
                if self.can_be_kept:
                    lock = _lock_at(self.folder / f"{self.name}.lock", os.getpid())
                    held.enter_context(lock.acquire(blocking=waits))
                has_lock = True
            except Timeout:
                has_lock = False
            yield has_lock

    def discard(self) -> None:
        """Forget the folder's machine code, so that it is compiled afresh."""
        for file in (*self.folder.glob("*.compiled"), *self.folder.glob("*/*.nbi")):
            file.unlink(missing_ok=True)

    @property
    def _marker(self) -> Path:
        return self.folder / f"{self.name}.{_target()}.compiled"


@cache
def _lock_at(path: Path, process: int) -> BaseFileLock:
    """One for each process, since a forked worker may not use its parent's."""
    return FileLock(path)


@cache
def _target() -> str:
    """numba keeps code for each Python and processor side by side, so a marker names them."""
    from llvmlite import binding  # late, since most pages never ask

    processor = binding.get_host_cpu_name()
    settings = [os.environ.get(name) for name in _NUMBA_SETTINGS]
    facts = sys.implementation.cache_tag, processor, settings
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:8]
