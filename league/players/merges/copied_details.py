"""A merge copies the source's avatar and second name to a target that has none."""

from collections.abc import Collection

from league.models import Player
from league.models.players import Avatar

AVATAR, OTHER_NAME = "look", "other_name"


def copy_missing(source: Player, target: Player) -> list[str]:
    """Return which details were copied. Their values are not stored, for the sake of anonymity."""
    copied = []
    if any(avatar := source.stored_avatar()) and not any(target.stored_avatar()):
        target.store_avatar(avatar)
        copied.append(AVATAR)
    if (name := _other_name(source)) and not _other_name(target):
        Player.objects.filter(pk=target.pk).update(other_name=name)
        copied.append(OTHER_NAME)
    return copied


def remove_copies(source: Player, target: Player, copied: Collection[str]) -> None:
    """Undo `copy_missing`, except for details that the target has changed since."""
    if AVATAR in copied and target.stored_avatar() == source.stored_avatar():
        target.store_avatar(Avatar())
    if OTHER_NAME in copied and _other_name(target) == _other_name(source):
        Player.objects.filter(pk=target.pk).update(other_name="")


def _other_name(player: Player) -> str:
    return Player.objects.values_list("other_name", flat=True).get(pk=player.pk)
