from league.common.errors import Refusal
from league.common.words import say
from league.looks import photos
from league.models import Player
from league.models.players import Look
from league.nights.changing import changing

# All from before 2016, so that an old phone or TV has them.
EMOJI = "🦁🐯🐘🐒🦄🐢🐬🐝🐼🐱🐶🐰🌹🌻🌸🌴🌙🌈🔥🌟👑💎🍉🍋🍓🍩🍵🏏🏀🚀🚜🎸🎨🎩😎😇"


def choose_emoji(*, player: Player, emoji: str) -> None:
    if emoji and emoji not in list(EMOJI):
        raise Refusal(say("Choose one of the emoji that are shown."))
    _wear(player, Look(emoji=emoji))


def choose_photo(*, player: Player, content: bytes) -> None:
    _wear(player, Look(photo=photos.shrunk(content)))


def _wear(player: Player, look: Look) -> None:
    with changing(player.league):
        player.store_look(look)
