import atexit
import gc
import os
import signal
import subprocess
import sys
from io import TextIOWrapper
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

from getaway import data_folder

ABOUT_THE_PROGRAM = {"help", "--help", "-h", "version", "--version"}
RUN_BOTS_HERE = {"compare", "rerun", "simulate"}
NEED_NO_DATA = ABOUT_THE_PROGRAM | RUN_BOTS_HERE | {"review", "seating", "verify"}


def main() -> None:
    _fix_hash_seed(sys.argv[1:])
    # Garbage collection during imports and at exit makes every command slower.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    # When workers fill the cores, numpy's threads spin, and make ratings many times slower.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Child processes run in another folder, and must find the same machine code.
    if folder := os.environ.get("NUMBA_CACHE_DIR"):
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder).absolute())
    # Not `setdefault`, because the shell may be set up for another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "getaway.settings"
    _prepare_output_for_any_name()
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ABOUT_THE_PROGRAM):
        arguments.insert(0, "serve")
    try:
        if arguments in (["help"], ["--help"], ["-h"]):
            _describe_commands()
        else:
            if arguments[0] not in NEED_NO_DATA:
                data_folder.prepare()
            execute_from_command_line(["getaway", *arguments])
        sys.stdout.flush()
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # Whatever read the output, such as `head`, has had enough. Leave nothing to flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(141)


def _prepare_output_for_any_name() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows writes to files and pipes in a code page, which has no Gurmukhi.
        if isinstance(stream, TextIOWrapper) and sys.platform == "win32":
            stream.reconfigure(encoding="utf-8", errors="replace")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the letters of a name


def _fix_hash_seed(arguments: list[str]) -> None:
    """Restart with the sandbox's hash seed, so that a bot that loops over a set is repeatable."""
    has_a_file = any(each.lower().endswith(".py") for each in arguments)
    if has_a_file and arguments[0] in RUN_BOTS_HERE and "PYTHONHASHSEED" not in os.environ:
        os.environ["PYTHONHASHSEED"] = "0"  # read only as Python starts
        command = [sys.executable, *sys.orig_argv[1:]]
        if os.name == "nt":
            signal.signal(signal.SIGINT, lambda *details: None)  # the child gets Ctrl-C too
            sys.exit(subprocess.call(command))
        os.execv(sys.executable, command)


def _describe_commands() -> None:
    django.setup()
    print("getaway COMMAND, where COMMAND --help says more:\n")
    for name in sorted(name for name, app in get_commands().items() if app == "getaway"):
        print(f"  {name:<12}{load_command_class('getaway', name).help}")
    print("\nDjango’s own commands work too: see help --commands.")
