"""Starting a registered bot. Its code never runs in this process."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from django.conf import settings

from engine.external import sandbox
from engine.external.base import ExternalBot
from engine.external.process import Launch, Process
from engine.external.program import Program
from games.models import Bot


def launcher_for(bot: Bot) -> Callable[[], ExternalBot] | None:
    """A function that starts one process of the bot, or None for a built-in bot."""
    if bot.is_built_in:
        return None
    if bot.kind == Bot.Kind.UPLOAD:
        return partial(Program, partial(sandbox.start, bot.source, hidden=[settings.DATA_FOLDER]))
    return partial(Program, partial(Process, Launch(bot.command, Path(bot.folder))))
