"""Who may open a room, find one and close one."""

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest

from games.models import Participant, Room
from games.permissions import require_may_play
from games.rooms import room_cache, seat_cookie
from games.rooms.room_state import RoomState
from league.accounts.access import permissions
from league.common import throttling
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.throttling import Limit
from league.models import League

# Both limits are for each visitor's address.
ROOMS = Limit(600, minutes=60)
# A code is short enough to read out, so without this limit it could be guessed.
WRONG_CODES = Limit(100, minutes=15)


class TooManyWrongCodes(PermissionDenied):
    def __init__(self) -> None:
        super().__init__(say("Too many wrong codes have come from your network. Try again later."))


class TableIsLocked(PermissionDenied):
    def __init__(self, *, is_match: bool = False) -> None:
        super().__init__(
            say("If this match is yours, go to the home page and press “Continue my match”.")
            if is_match
            else say("This table is locked. Ask someone at the table to unlock it.")
        )


def is_league_member(request: HttpRequest, room: Room) -> bool:
    """A member may enter a locked room, and vouch for a visitor in it."""
    return room.league is not None and permissions.is_member(request, room.league)


def may_close(request: HttpRequest, room: Room) -> bool:
    """A room outside any league is for the operator to close. A night's closes with its night."""
    if not room.is_casual:
        return False
    if room.league is None:
        return request.user.is_superuser
    return permissions.host_of(request, room.league) is not None


def require_may_open_room(request: HttpRequest, league: League | None = None) -> None:
    """Raises unless this visitor may open a room, and counts the room against their limit."""
    require_may_play(request)
    if league and not permissions.is_member(request, league):
        raise PermissionDenied(
            say("To open a room for {league}, first open its joining link.", league=league)
        )
    if throttling.count_for(request, ROOMS):
        raise Refusal(say("Too many rooms have been opened from your network. Try again later."))


def find(request: HttpRequest, code: str, key: str) -> RoomState:
    """The room with this code. A seat's key works even from an address blocked for guessing."""
    try:
        state = room_cache.read(code.lower())
    except Http404:
        if throttling.count_for(request, WRONG_CODES):
            raise TooManyWrongCodes from None
        raise
    if state.snapshot.holder_of(key):
        return state
    if throttling.count_for(request, WRONG_CODES, count=0):
        raise TooManyWrongCodes
    room = state.snapshot.room
    if room.is_locked and not (may_close(request, room) or is_league_member(request, room)):
        raise TableIsLocked(is_match=room.is_match)
    return state


def find_seat(request: HttpRequest, code: str) -> tuple[RoomState, Participant | None]:
    """The room, and the participant whose key is in this browser's cookie, if any."""
    key = seat_cookie.key_of(request)
    state = find(request, code, key)
    return state, state.snapshot.holder_of(key)
