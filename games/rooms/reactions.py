"""The fixed reactions that people can send at a table. There is no free chat."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.translation import gettext_lazy as _

from games.models import Participant
from games.rooms import delays, seating
from games.rooms import services as rooms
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


def react(*, participant: Participant, reaction: str) -> None:
    if reaction not in REACTIONS:
        raise Refusal(f"Choose from: {', '.join(REACTIONS)}.", field="reaction")
    if 0 <= delays.now() - participant.reacted_at < SECONDS_BETWEEN:
        return
    with rooms.locked_room(participant.room) as snapshot:
        seating.require_seated(snapshot, participant)
        Participant.objects.filter(pk=participant.pk).update(
            reaction=reaction, reacted_at=delays.now()
        )


def is_showing(participant: Participant, now: float) -> bool:
    return 0 <= now - participant.reacted_at < SECONDS_SHOWN
