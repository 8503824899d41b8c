"""All that can be said at a table. There is no chat."""

from typing import NamedTuple

from games.models import Sitter
from games.play import pace, rooms, seating
from league.common.errors import Refusal

SECONDS_SHOWN, SECONDS_BETWEEN = 4, 2


class Reaction(NamedTuple):
    face: str
    words: str


REACTIONS = {
    "hello": Reaction("👋", "Hello!"),
    "bravo": Reaction("👏", "Well played!"),
    "laugh": Reaction("😄", "Ha ha!"),
    "ouch": Reaction("😮", "Oh no!"),
    "sorry": Reaction("🙏", "Sorry!"),
    "again": Reaction("☝️", "One more?"),
}


def react(*, sitter: Sitter, reaction: str) -> None:
    if reaction not in REACTIONS:
        raise Refusal(f"Choose from: {', '.join(REACTIONS)}.", field="reaction")
    if 0 <= pace.now() - sitter.reacted_at < SECONDS_BETWEEN:
        return
    with rooms.changing(sitter.room) as setting:
        seating.require_seated(setting, sitter)
        Sitter.objects.filter(pk=sitter.pk).update(reaction=reaction, reacted_at=pace.now())


def showing(sitter: Sitter, now: float) -> bool:
    return 0 <= now - sitter.reacted_at < SECONDS_SHOWN
