"""Finding bots by name, and who may do what with them."""

from collections.abc import Iterable

from django.contrib.auth.models import AnonymousUser, Permission
from django.db.models import QuerySet

from engine.bots import BUILT_IN
from games.models import Bot
from games.models.bots import BotQuerySet
from league.common.errors import Refusal
from league.models import Account

_NAMES_TO_SUGGEST = 12


def every_version() -> BotQuerySet:
    known = Bot.objects.filter(kind=Bot.Kind.BUILT_IN).values_list("name", flat=True)
    if missing := [Bot(name=name) for name in BUILT_IN if name not in known]:
        Bot.objects.bulk_create(missing, ignore_conflicts=True)
    return Bot.objects.defer("source")


def available() -> BotQuerySet:
    return every_version().newest_versions().filter(is_retired=False)


def named(text: str) -> Bot:
    """`name` is its newest version, and `name@2` is that version."""
    name, at, version = text.strip().partition("@")
    versions = every_version().filter(name=name.casefold().replace("\0", " "))
    bot = next((each for each in versions if not at or str(each.version) == version), None)
    if bot is None:
        known = list(map(str, versions)) or [each.name for each in available()]
        raise Refusal(
            f"There is no bot called {text!r:.50}. "
            f"Choose from: {', '.join(known[:_NAMES_TO_SUGGEST])}.",
            field="bots",
        )
    return bot


def is_author(user: Account | AnonymousUser, bot: Bot) -> bool:
    """Only its author and the operator see a bot's code and what it printed."""
    is_theirs = user.is_superuser or (user.is_authenticated and bot.creator_id == user.pk)
    return is_theirs and not bot.is_built_in


def may_upload(user: Account | AnonymousUser) -> bool:
    return user.has_perm("games.add_bot")


def uploaders() -> QuerySet[Account]:
    """Those whom the operator has allowed to upload."""
    return Account.objects.filter(user_permissions=_permission_to_upload())


def set_uploaders(accounts: Iterable[Account]) -> None:
    _permission_to_upload().user_set.set(accounts)


def _permission_to_upload() -> Permission:
    return Permission.objects.get(content_type__app_label="games", codename="add_bot")
