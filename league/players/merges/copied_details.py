"""What the kept entry borrows from the merged one, where it has none: a look and a second name."""

from collections.abc import Collection

from league.models import Player
from league.models.players import Avatar

LOOK, OTHER_NAME = "look", "other_name"


def lend(source: Player, target: Player) -> list[str]:
    """Returns what `take_back` needs. That names no value, so it has nothing to make anonymous."""
    lent = []
    if any(look := source.stored_look()) and not any(target.stored_look()):
        target.store_look(look)
        lent.append(LOOK)
    if (name := _other_name(source)) and not _other_name(target):
        Player.objects.filter(pk=target.pk).update(other_name=name)
        lent.append(OTHER_NAME)
    return lent


def take_back(source: Player, target: Player, lent: Collection[str]) -> None:
    """Whatever the target has chosen since is their own."""
    if LOOK in lent and target.stored_look() == source.stored_look():
        target.store_look(Avatar())
    if OTHER_NAME in lent and _other_name(target) == _other_name(source):
        Player.objects.filter(pk=target.pk).update(other_name="")


def _other_name(player: Player) -> str:
    return Player.objects.values_list("other_name", flat=True).get(pk=player.pk)
