from league.common.errors import Refusal
from league.common.words import say
from league.looks import photos
from league.models import Photo, Player
from league.models.fields import new_token
from league.nights.changing import changing

# All from before 2016, so that an old phone or TV has them.
EMOJI = "🦁🐯🐘🐒🦄🐢🐬🐝🐼🐱🐶🐰🌹🌻🌸🌴🌙🌈🔥🌟👑💎🍉🍋🍓🍩🍵🏏🏀🚀🚜🎸🎨🎩😎😇"


def choose_emoji(*, player: Player, emoji: str) -> None:
    """With none, they have their initials again."""
    if emoji and emoji not in list(EMOJI):
        raise Refusal(say("Choose one of the emoji that are shown."))
    with changing(player.league):
        Photo.objects.filter(player=player).delete()
        _set(player, emoji=emoji, photo="")


def choose_photo(*, player: Player, content: bytes) -> None:
    small = photos.shrunk(content)
    with changing(player.league):
        Photo.objects.update_or_create(player=player, defaults={"content": small})
        _set(player, emoji="", photo=new_token())


def _set(player: Player, *, emoji: str, photo: str) -> None:
    player.emoji, player.photo = emoji, photo
    player.save(update_fields=["emoji", "photo"])
