"""All that can be said at a table. There is no chat."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.models import Sitter
from games.play import pace, rooms, seating
from league.common.errors import Refusal

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SECONDS_SHOWN, SECONDS_BETWEEN = 4, 2


class Reaction(NamedTuple):
    face: str
    words: "StrOrPromise"


REACTIONS = {
    "hello": Reaction("👋", _("Hello!")),
    "bravo": Reaction("👏", _("Well played!")),
    "laugh": Reaction("😄", _("Ha ha!")),
    "ouch": Reaction("😮", _("Oh no!")),
    "sorry": Reaction("🙏", _("Sorry!")),
    "again": Reaction("☝️", _("One more?")),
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
