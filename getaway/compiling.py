"""Compiling whatever is not in the cache: each part in a process of its own, one to a core."""

import logging
import os
import pickle
import subprocess
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Self

from engine.code_cache import CompiledPart
from engine.compiled_parts import ENGINE
from getaway import supervisor
from league.seating.compiled_part import PLANNER

logger = logging.getLogger(__name__)

# The planner is first, since a page that plans a night can do nothing but wait for it.
ALL_PARTS = PLANNER, *ENGINE
# Behind the site's pages, and ahead of its workers.
_NICENESS_BESIDE_PAGES = 10

Report = Callable[[str], None]


class Compilers:
    """A process for each part that nobody has begun. Leaving the block kills any that are left."""

    def __init__(self, parts: Sequence[CompiledPart], report: Report, *, niceness: int = 0) -> None:
        self._report, self._is_stopped = report, False
        self._processes = {
            part: _start(part, niceness)
            for part in parts
            if part.can_be_kept and not (part.is_compiled or part.is_being_compiled)
        }
        # At most one is left, so most of their memory and cores are free again.
        self.are_nearly_done = threading.Event()
        self._note_how_many_are_left(len(self._processes))
        self._thread = threading.Thread(target=self._run, name="compilers", daemon=True)

    def __enter__(self) -> Self:
        if self._processes:
            self._report("Compiling the engine. This happens once, and takes up to a minute.")
            self._thread.start()
        return self

    def __exit__(self, *error: object) -> None:
        self._is_stopped = True
        for process in self._processes.values():
            process.kill()

    def wait(self) -> None:
        while self._thread.is_alive():
            self._thread.join(0.2)  # on Windows, Ctrl-C cannot interrupt a longer wait

    def _run(self) -> None:
        with ThreadPoolExecutor(os.cpu_count() or 1) as cores:
            # `communicate` closes a compiler's input, which starts it, and waits for its end.
            parts = {cores.submit(each.communicate): part for part, each in self._processes.items()}
            for number, finished in enumerate(as_completed(parts), 1):
                part = parts[finished]
                if self._is_stopped:
                    return
                if part.is_compiled:
                    self._report(f"Compiled {number} of {len(parts)}: the {part.name}.")
                else:
                    logger.warning("Compiling the %s failed. First use will try again.", part.name)
                self._note_how_many_are_left(len(parts) - number)

    def _note_how_many_are_left(self, left: int) -> None:
        if left <= 1:
            self.are_nearly_done.set()


def now(parts: Sequence[CompiledPart], report: Report) -> None:
    """Return once they are compiled, whoever compiles them."""
    with Compilers(parts, report) as compilers:
        compilers.wait()
    for part in parts:
        if part.is_being_compiled:
            report(f"Waiting for another process to compile the {part.name}.")
            with part.lock():
                pass


def in_the_background(report: Report) -> Compilers:
    return Compilers(ALL_PARTS, report, niceness=_NICENESS_BESIDE_PAGES)


def _start(part: CompiledPart, niceness: int) -> "subprocess.Popen[bytes]":
    arguments = str(os.getpid()), str(niceness)
    compiler = supervisor.start_python("-m", "engine.compile_process", *arguments)
    assert compiler.stdin
    pickle.dump(part, compiler.stdin)
    compiler.stdin.flush()
    return compiler
