"""What BOT means to the commands that play in their own process."""

import sys
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.management import CommandError

from engine import EngineError
from engine.bots import BUILT_IN, code_of
from engine.outside import program, python_bot
from engine.outside.guest import Guest
from engine.outside.process import Launch, Process
from engine.series import Contestant
from games import roster
from games.queue import guests
from getaway.database import migrating
from getaway.management import base

# A site may have had a bot of its own by one of these names before it was built in.
_BUILT_IN_LATER = {"master"}


def named(name: str) -> Contestant:
    has_a_site = settings.DATABASE_URL or Path(settings.DATABASES["default"]["NAME"]).exists()
    if name in BUILT_IN and not (has_a_site and name in _BUILT_IN_LATER):
        return Contestant(name)
    if name.startswith(program.PREFIX):
        launch = Launch(program.command_in(name), is_attended=True)
        return Contestant(name, partial(program.Program, partial(Process, launch)))
    if name.lower().endswith(".py"):
        return Contestant(name, partial(python_bot.InProcess, _class_in(Path(name))))
    if "." in name or "/" in name:
        raise CommandError(f"To play a program, write {program.PREFIX}COMMAND, not {name!r:.60}.")
    if not has_a_site:
        code_of(name)  # refuses it, with no need to make a database first
    migrating.make_ready()
    bot = roster.named(name)
    return Contestant(name if not bot.is_built_in else bot.name, guests.invitation_for(bot))


def guest_named(name: str) -> Guest:
    invite = named(name).invite
    if invite is None:
        raise CommandError(f"{name} is built in. Name your own bot: FILE.py or exec:COMMAND.")
    return invite()


def _class_in(path: Path) -> type:
    source = base.read_bytes(path)
    sys.path.insert(0, str(path.resolve().parent))  # as `python FILE` would
    try:
        return python_bot.load(source, str(path))
    except EngineError:
        raise
    except (Exception, SystemExit) as error:
        raise CommandError(f"{python_bot.describe(error)}Cannot load {path}.") from None
