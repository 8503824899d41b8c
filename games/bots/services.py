"""Adding a bot, or a new version of one."""

import re
from pathlib import Path

from django.db import IntegrityError, transaction

from games.bots import permissions, registry, sources, trials
from games.models import Bot, Tournament
from games.queue import workers
from games.tournaments import services as tournaments
from league.common.errors import Refusal
from league.models import Account

MAX_NAME = 30
MAX_DESCRIPTION = 500
MAX_VERSIONS_AN_AUTHOR = 500
_NAME = re.compile(r"[a-z][a-z0-9_-]*")


def upload(*, name: str, source: str, description: str = "", creator: Account | None = None) -> Bot:
    source = sources.checked(source)
    if creator and (reason := workers.why_uploads_are_off()):
        raise Refusal(f"Uploads are off. {reason}")
    return _add(Bot(kind=Bot.Kind.UPLOAD, source=source), name, description, creator)


def register_program(*, name: str, command: list[str], folder: Path, description: str = "") -> Bot:
    """For the operator only: a program runs outside the sandbox."""
    if not workers.is_installed(command, str(folder)):
        raise Refusal(f"Cannot find a program called {command[0]}. Give its path, or install it.")
    program = Bot(kind=Bot.Kind.PROGRAM, command=command, folder=str(folder))
    return _add(program, name, description, creator=None)


def set_retired(bot: Bot, *, is_retired: bool) -> None:
    """Every version of it leaves the ladder and the form. Its results stay.

    A test that has begun is only paused, or a bad start could be swapped for fresh cards.
    """
    if bot.entrant_id:
        raise Refusal("An entry in a competition cannot be retired.")
    if not Bot.objects.filter(name=bot.name, is_retired=not is_retired).update(
        is_retired=is_retired
    ):
        return
    tests = Tournament.objects.background_tests().filter(
        entries__number=0, entries__bot__name=bot.name
    )
    if is_retired:
        for test in tests.unfinished().filter(started_at=None):
            tournaments.delete(test)
        tests.under_way().update(status=Tournament.Status.PAUSED)
    else:
        for test in tests.filter(status=Tournament.Status.PAUSED):
            tournaments.resume(test)


def _add(bot: Bot, name: str, description: str, creator: Account | None) -> Bot:
    """Save a bot that has only its code so far, as the next version of that name."""
    name = name.strip().casefold()
    _check_name(name)
    if len(description) > MAX_DESCRIPTION:
        raise Refusal(
            f"A description has at most {MAX_DESCRIPTION} characters.", field="description"
        )
    if creator and creator.bots.count() >= MAX_VERSIONS_AN_AUTHOR:
        raise Refusal(f"An organiser can upload {MAX_VERSIONS_AN_AUTHOR} versions in all.")
    previous = registry.every_version().filter(name=name).first()
    if previous and not permissions.may_add_a_version(creator, previous):
        raise Refusal(
            f"The name {name} belongs to someone else’s bot. Choose another.", field="name"
        )
    bot.name, bot.creator, bot.about = name, creator, description.strip()
    if previous:
        bot.version, bot.creator = previous.version + 1, previous.creator
        bot.about = bot.about or previous.about
    try:
        with transaction.atomic():
            bot.save()
            set_retired(bot, is_retired=False)
            trials.queue(bot)
    except IntegrityError:
        raise Refusal(f"Another version of {name} came in just now. Try again.") from None
    return bot


def _check_name(name: str) -> None:
    if len(name) > MAX_NAME or not _NAME.fullmatch(name):
        raise Refusal(
            f"A bot’s name is up to {MAX_NAME} letters a to z, digits, - and _, "
            "and starts with a letter.",
            field="name",
        )
    if registry.every_version().filter(name=name, kind=Bot.Kind.BUILT_IN).exists():
        raise Refusal(f"{name} is a built-in bot. Choose another name.", field="name")
