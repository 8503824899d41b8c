from typing import NamedTuple

from league.common.errors import Refusal
from league.common.words import say
from league.looks import photos
from league.models import Photo, Player
from league.models.fields import new_token
from league.nights.changing import changing

# All from before 2016, so that an old phone or TV has them.
EMOJI = "🦁🐯🐘🐒🦄🐢🐬🐝🐼🐱🐶🐰🌹🌻🌸🌴🌙🌈🔥🌟👑💎🍉🍋🍓🍩🍵🏏🏀🚀🚜🎸🎨🎩😎😇"


class Look(NamedTuple):
    """With neither, they have their initials."""

    emoji: str = ""
    photo: bytes = b""


def of(player: Player) -> Look:
    emoji = Player.objects.values_list("emoji", flat=True).get(pk=player.pk)
    photo = Photo.objects.filter(player=player).values_list("content", flat=True).first()
    return Look(emoji, bytes(photo or b""))


def choose_emoji(*, player: Player, emoji: str) -> None:
    if emoji and emoji not in list(EMOJI):
        raise Refusal(say("Choose one of the emoji that are shown."))
    wear(player=player, look=Look(emoji=emoji))


def choose_photo(*, player: Player, content: bytes) -> None:
    wear(player=player, look=Look(photo=photos.shrunk(content)))


def wear(*, player: Player, look: Look) -> None:
    with changing(player.league):
        Photo.objects.filter(player=player).delete()
        if look.photo:
            Photo.objects.create(player=player, content=look.photo)
        player.emoji, player.photo = look.emoji, new_token() if look.photo else ""
        player.save(update_fields=["emoji", "photo"])
