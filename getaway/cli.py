import os
import sys
from io import TextIOWrapper

from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line

from getaway import data_folder

NEED_NO_DATA = {
    *("help", "--help", "-h", "version", "--version"),
    *("rerun", "seating", "simulate", "verify"),
}


def main() -> None:
    # Not a default: this may well be run from a shell that is set up for another project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "getaway.settings"
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal may lack the letters of a name
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in NEED_NO_DATA):
        arguments.insert(0, "serve")
    try:
        if arguments[0] not in NEED_NO_DATA:
            data_folder.prepare()
        execute_from_command_line(["getaway", *arguments])
    except ImproperlyConfigured as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
