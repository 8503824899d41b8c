"""A process that compiles one part and ends, which gives back the memory that compiling takes.

Its arguments are its parent's id and a niceness. It reads a pickled `CompiledPart`, and takes its
lock at once, so that others know that the code is coming. It starts when its input is closed.
"""

import gc
import os
import pickle
import sys
import threading
from contextlib import suppress

import psutil


def main(parent: int, niceness: int) -> None:
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    part = pickle.load(sys.stdin.buffer)
    with part.lock():
        if niceness and sys.platform == "win32":
            psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
        elif niceness:
            os.nice(niceness)
        sys.stdin.buffer.read()
        # numba makes millions of objects, and most of them last to the end.
        gc.set_threshold(50_000)
        if not part.is_compiled:
            part.compile_now()


def _end_with(parent: int) -> None:
    """Ending at any moment is safe, since numba renames each file into place once it is whole."""
    with suppress(psutil.NoSuchProcess):
        psutil.Process(parent).wait()
    os._exit(1)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
    os._exit(0)  # freeing all those objects would take a second
