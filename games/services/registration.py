"""Adding a bot, or a new version of one."""

import re
from importlib.util import decode_source
from pathlib import Path
from typing import Any

from django.db import IntegrityError, transaction

from engine.bots import BUILT_IN
from games.models import Bot, Tournament
from games.services import bots, ladder, tournaments, workers
from games.services.plans import Plan
from league.common.errors import Refusal
from league.models import Account

MAX_SOURCE_BYTES = 200_000
MAX_DESCRIPTION = 500
MAX_VERSIONS_AN_AUTHOR = 500
TRIAL_DEALS = 8
_NOT_SOURCE = "That file is not Python source. Save the bot as plain UTF-8 text."
_NAME = re.compile(r"[a-z][a-z0-9_-]{0,29}")


def upload(*, content: bytes, **details: Any) -> Bot:
    """A file, read as Python would read it."""
    _check_size(content)
    try:
        source = decode_source(content)
    except (SyntaxError, UnicodeError, LookupError):
        raise Refusal(_NOT_SOURCE, field="source") from None
    return upload_text(source=source, **details)


def upload_text(
    *, name: str, source: str, description: str = "", creator: Account | None = None
) -> Bot:
    _check_size(source)
    if "\0" in source or not source.strip():
        raise Refusal(_NOT_SOURCE, field="source")
    if creator and (reason := workers.why_uploads_are_off()):
        raise Refusal(f"Uploads are off. {reason}")
    # It is UTF-8 from here on, whatever its first lines declare.
    source = re.sub(r"\A((?:.*\n)?[ \t]*#.*?coding[:=][ \t]*)[-\w.]+", r"\1utf-8", source)
    return _add(name, description, creator, kind=Bot.Kind.UPLOAD, source=source)


def register_program(*, name: str, command: list[str], folder: Path, description: str = "") -> Bot:
    """For the operator only: a program runs outside the sandbox."""
    if not workers.is_installed(command, str(folder)):
        raise Refusal(f"Cannot find a program called {command[0]}. Give its path, or install it.")
    return _add(name, description, None, kind=Bot.Kind.PROGRAM, command=command, folder=str(folder))


def set_retired(bot: Bot, *, is_retired: bool) -> None:
    """Every version of it leaves the ladder and the form. Its results stay."""
    Bot.objects.filter(name=bot.name).update(is_retired=is_retired)
    if is_retired:
        for test in (
            ladder.tests().unfinished().filter(entries__number=0, entries__bot__name=bot.name)
        ):
            tournaments.delete(test)


def trial_of(bot: Bot) -> Tournament | None:
    trials = Tournament.objects.filter(purpose=Tournament.Purpose.TRIAL)
    return trials.testing(bot).order_by("pk").last()


def _add(name: str, description: str, creator: Account | None, **code: Any) -> Bot:
    name = name.strip().casefold()
    _check_name(name)
    if len(description) > MAX_DESCRIPTION:
        raise Refusal(
            f"A description has at most {MAX_DESCRIPTION} characters.", field="description"
        )
    if creator and creator.bots.count() >= MAX_VERSIONS_AN_AUTHOR:
        raise Refusal(f"An organiser can upload {MAX_VERSIONS_AN_AUTHOR} versions in all.")
    previous = bots.every_version().filter(name=name).first()
    if previous and creator and not bots.is_author(creator, previous):
        raise Refusal(
            f"The name {name} belongs to someone else’s bot. Choose another.", field="name"
        )
    try:
        with transaction.atomic():
            bot = Bot.objects.create(
                name=name,
                version=previous.version + 1 if previous else 1,
                creator=previous.creator if previous else creator,
                about=description.strip() or (previous.about if previous else ""),
                **code,
            )
            set_retired(bot, is_retired=False)
            trial = Plan.among_steady(bot, name=f"Trial of {bot}", deals=TRIAL_DEALS)
            tournaments.create(trial, creator=bot.creator, purpose=Tournament.Purpose.TRIAL)
            ladder.queue(bot)
    except IntegrityError:
        raise Refusal(f"Another version of {name} came in just now. Try again.") from None
    return bot


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise Refusal(
            "A bot’s name is up to 30 letters a to z, digits, - and _, and starts with a letter.",
            field="name",
        )
    if name in BUILT_IN:
        raise Refusal(f"{name} is a built-in bot. Choose another name.", field="name")


def _check_size(source: str | bytes) -> None:
    if len(source) > MAX_SOURCE_BYTES:
        raise Refusal(f"A bot’s file is at most {MAX_SOURCE_BYTES // 1000} kB.", field="source")
