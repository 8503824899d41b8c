"""Opening a room, the one way to change it, and its end."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.models import OnlineMove, Room
from games.rooms import delays, room_state
from games.rooms.room_state import RoomSnapshot
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Topic
from league.models.fields import new_token
from league.realtime import topics

CODE_LENGTH = 6
MOST_ROOMS = 5000
EXPIRES_AFTER = timedelta(hours=24)
# When the site has no room for another.
GIVES_WAY_AFTER = timedelta(hours=1)
# A league's pages offer a room for so long after its last change, such as a deal.
LISTED_FOR = timedelta(minutes=30)
_EXPIRED_AT_A_TIME = 50


def add(room: Room) -> None:
    if Room.objects.count() >= MOST_ROOMS and not expire(is_site_full=True):
        raise Refusal(
            say(
                "All {rooms} of this site’s rooms are in use. Try again later.",
                rooms=format(MOST_ROOMS, ","),
            )
        )
    room.code = new_token(CODE_LENGTH)
    while Room.objects.filter(code=room.code).exists():
        room.code = new_token(CODE_LENGTH)
    room.save()


@contextmanager
def locked_room(room: Room) -> Iterator[RoomSnapshot]:
    """For anything but a move: lock the room, read it afresh, and tell its pages."""
    with transaction.atomic():
        topics.announce(room_state.in_room(room.code), room_state.whole_room(room.code))
        Room.objects.filter(pk=room.pk).update(
            revision=F("revision") + 1, changed_at=timezone.now()
        )
        yield RoomSnapshot(room.code)


def close(room: Room) -> None:
    """Every seat ends. Finished deals stay in the league's results, and no other will count."""
    with locked_room(room):
        Room.objects.filter(pk=room.pk).update(is_closed=True)
        notify_league(room)


def notify_league(room: Room) -> None:
    """Its pages say who is playing online."""
    if room.league_id:
        topics.announce(topics.in_league(room.league_id))


def open_in(league: League) -> QuerySet[Room]:
    """Newest first."""
    return Room.objects.filter(league=league, is_lesson=False, is_closed=False).order_by("-pk")


def of_league(league: League) -> list[RoomSnapshot]:
    """Those that someone might want to join, newest first."""
    lately = timezone.now() - LISTED_FOR
    codes = open_in(league).filter(changed_at__gt=lately).values_list("code", flat=True)[:20]
    settings = (room_state.read(code).snapshot for code in codes)
    return [each for each in settings if any(participant.player_id for participant in each.seated)]


def expire(*, is_site_full: bool = False) -> int:
    """Returns how many went. A deal that was not played out counts nowhere."""
    idle_for = GIVES_WAY_AFTER if is_site_full else EXPIRES_AFTER
    unchanged = Room.objects.filter(changed_at__lt=timezone.now() - idle_for)
    recent_moves = OnlineMove.objects.filter(at__gt=delays.now() - idle_for.total_seconds())
    idle = unchanged.exclude(deals__is_to_count=True).exclude(deals__moves__in=recent_moves)
    if not is_site_full:
        # It waits for a worker to work out its players' accuracy.
        idle = idle.exclude(deals__is_to_appraise=True)
    codes = list(idle.values_list("code", flat=True)[:_EXPIRED_AT_A_TIME])
    for code in codes:
        names = [room_state.in_room(code), room_state.whole_room(code)]
        with transaction.atomic():
            topics.announce(*names)
            idle.filter(code=code).delete()
            Topic.objects.filter(name__in=names).delete()
    return len(codes)
