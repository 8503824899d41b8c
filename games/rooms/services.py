"""Creating, locking, listing, closing and expiring rooms."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from games.models import OnlineMove, Room
from games.rooms import delays, room_cache
from games.rooms.snapshot import RoomSnapshot
from league.common.errors import Refusal
from league.common.i18n import say
from league.models import League, Night, Topic
from league.models.fields import new_token
from league.realtime import topics

CODE_LENGTH = 6
MAX_ROOMS = 5000
EXPIRES_AFTER = timedelta(hours=24)
# When the site has `MAX_ROOMS`, idle rooms expire sooner.
EXPIRES_WHEN_FULL_AFTER = timedelta(hours=1)
# How long a league's pages list a room after its last change, such as a new deal.
LISTED_FOR = timedelta(minutes=30)
_EXPIRY_BATCH_SIZE = 50


def add(*new: Room) -> None:
    if Room.objects.count() >= MAX_ROOMS and not expire(is_site_full=True):
        raise Refusal(
            say(
                "All {rooms} of this site’s rooms are in use. Try again later.",
                rooms=format(MAX_ROOMS, ","),
            )
        )
    codes: set[str] = set()
    while len(codes) < len(new):
        codes |= {new_token(CODE_LENGTH) for _ in range(len(new) - len(codes))}
        codes -= set(Room.objects.filter(code__in=codes).values_list("code", flat=True))
    for room, code in zip(new, codes, strict=True):
        room.code = code
    Room.objects.bulk_create(new)


@contextmanager
def locked_room(room: Room, *, with_league: bool = False) -> Iterator[RoomSnapshot]:
    """Lock the room, read it afresh and notify its pages. Every change but a move uses this.

    `with_league` locks its league too, for a change that depends on a night and its other rooms.
    """
    with transaction.atomic():
        topics.announce(*room_cache.own_topics(room.code))
        if with_league:
            notify_league(room)
        Room.objects.filter(pk=room.pk).update(
            revision=F("revision") + 1, changed_at=timezone.now()
        )
        yield RoomSnapshot.of(room.code)


def close(room: Room) -> None:
    """Every seat ends. Finished deals stay in the league's results, and no other will count."""
    with locked_room(room):
        Room.objects.filter(pk=room.pk).update(is_closed=True)
        notify_league(room)


def notify_league(room: Room) -> None:
    """Refresh the league's pages, which show who is playing online."""
    if room.league_id:
        topics.announce(topics.in_league(room.league_id))


def open_in(league: League) -> QuerySet[Room]:
    """The league's casual rooms that are not closed, newest first."""
    casual = Room.objects.filter(league=league, round=None, is_lesson=False)
    return casual.filter(is_closed=False).order_by("-pk")


def of_league(league: League) -> list[RoomSnapshot]:
    """The league's recently used rooms in which one of its players sits, newest first."""
    cutoff = timezone.now() - LISTED_FOR
    codes = open_in(league).filter(changed_at__gt=cutoff).values_list("code", flat=True)[:20]
    snapshots = (room_cache.read(code).snapshot for code in codes)
    return [each for each in snapshots if any(participant.player_id for participant in each.seated)]


def expire(*, is_site_full: bool = False) -> int:
    """Delete some idle rooms, and return how many. An unfinished deal counts nowhere."""
    idle_for = EXPIRES_WHEN_FULL_AFTER if is_site_full else EXPIRES_AFTER
    unchanged = Room.objects.filter(changed_at__lt=timezone.now() - idle_for)
    recent_moves = OnlineMove.objects.filter(at__gt=delays.now() - idle_for.total_seconds())
    idle = unchanged.exclude(deals__is_to_count=True).exclude(deals__moves__in=recent_moves)
    if not is_site_full:
        # Keep a room until a worker has worked out its players' accuracy.
        idle = idle.exclude(deals__is_to_appraise=True)
        # A night may be paused in the middle of a deal, and go on next week.
        idle = idle.exclude(round__night__status=Night.Status.OPEN)
    codes = list(idle.values_list("code", flat=True)[:_EXPIRY_BATCH_SIZE])
    for code in codes:
        names = room_cache.own_topics(code)
        with transaction.atomic():
            topics.announce(*names)
            idle.filter(code=code).delete()
            Topic.objects.filter(name__in=names).delete()
    return len(codes)
