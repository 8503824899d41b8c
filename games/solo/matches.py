"""Starting a match against bots, coming back to it, and giving it up.

A person has at most one match under way at each level. So the only way past a bad hand is to give
the match up or let its room expire, and both count as a loss.
"""

from django.db import IntegrityError, transaction
from django.utils import timezone

from games.models import Appraisal, Match, Participant, Room, Visitor
from games.models.rooms import GUEST
from games.models.solo import owned_by
from games.rooms import dealing, moves, opening, seating
from games.rooms import services as rooms
from games.solo.profiles import Profile
from games.solo.stats import RIVALS
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import read_name

# Of a visitor's matches, and of their appraisals, only this many of the latest are kept.
MAX_ROWS_A_VISITOR = 1000


def play(*, profile: Profile, level: str) -> Participant:
    """Their seat in their match at this level, which is started if need be."""
    if level not in RIVALS:
        raise Refusal(say("Choose Easy, Medium or Hard."), field="level")
    if participant := _resume(profile, level):
        return participant
    try:
        return _start(profile, Room.Level(level))
    except IntegrityError:
        # A second press of the button started it first.
        if participant := _resume(profile, level):
            return participant
        raise


def _resume(profile: Profile, level: str) -> Participant | None:
    unfinished = Match.of(profile.owner).filter(level=level, is_won=None)
    match = unfinished.filter(room__is_closed=False).select_related("room").first()
    if match is None or match.room is None:
        return None
    unfinished.filter(pk=match.pk).update(opened_at=timezone.now())
    moves.read_and_catch_up(match.room.code)
    if profile.device:
        return seating.sit(room=match.room, who=profile.device)
    participant = match.participant
    seating.come_back(participant=participant)
    return participant


@transaction.atomic
def _start(profile: Profile, level: Room.Level) -> Participant:
    owner, birds = profile.owner, RIVALS[level]
    Match.of(owner).filter(is_won=None).exclude(room__is_closed=False).update(is_won=False)
    room = opening.open_room(
        seats=len(birds) + 1, may_grow=False, bots=[level.bot] * len(birds), level=level
    )
    Match.objects.create(room=room, level=level, **owned_by(owner))
    for seat, bird in enumerate(birds, 1):
        room.participants.filter(seat=seat).update(typed_name=bird)
    if isinstance(owner, Visitor):
        participant = seating.sit(room=room, who=read_name(owner.name or GUEST))
        _delete_oldest_rows(owner)
    else:
        assert profile.device
        participant = seating.sit(room=room, who=profile.device)
    Room.objects.filter(pk=room.pk).update(is_locked=True)
    dealing.deal(by=participant)
    return participant


def _delete_oldest_rows(visitor: Visitor) -> None:
    for rows in (Match.of(visitor).exclude(is_won=None), Appraisal.of(visitor)):
        oldest = rows.order_by("-pk").values_list("pk", flat=True)[MAX_ROWS_A_VISITOR:]
        rows.filter(pk__in=list(oldest)).delete()


@transaction.atomic
def give_up(*, room: Room) -> None:
    """A match that is already finished keeps its result."""
    rooms.close(room)
    Match.objects.filter(room=room, is_won=None).update(is_won=False)
