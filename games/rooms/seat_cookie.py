"""A browser keeps its seat's key in a cookie that goes only to that room's addresses."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from games.models import Participant, Room
from games.models.rooms import GUEST
from games.rooms.services import EXPIRES_AFTER
from games.solo import profiles
from league.common.names import Name, is_visible, read_name
from league.models import Device, League

NAME = "getaway_seat"
# An online night has one key for all its rooms, which never set a cookie of their own.
NIGHT_NAME, _NIGHT_PATH = "getaway_night", "/play/"
# Long enough for a room that is used daily, yet short enough that cookies do not pile up.
_MAX_AGE = 30 * EXPIRES_AFTER
_LAST_ROOM = "last_room"
# A name typed in a league's room is never suggested outside leagues, because making that person
# anonymous clears only the league's rooms.
_LAST_NAME_IN_A_LEAGUE = "last_name_in_a_leagues_room"


def key_of(request: HttpRequest) -> str:
    return request.COOKIES.get(NAME) or request.COOKIES.get(NIGHT_NAME, "")


def go_to_seat(
    request: HttpRequest, participant: Participant, *, typed_name: str = ""
) -> HttpResponse:
    room = participant.room
    if not (room.is_lesson or room.is_match):
        request.session[_LAST_ROOM] = room.code
    if typed_name:
        session_key = _LAST_NAME_IN_A_LEAGUE if room.league_id else profiles.TYPED_NAME
        request.session[session_key] = typed_name
    profiles.show_picture(visitor=profiles.visitor_of(request), participant=participant)
    response = redirect(room)
    store(request, response, room, participant)
    return response


def store(
    request: HttpRequest, response: HttpResponse, room: Room, participant: Participant | None
) -> None:
    """With no participant, the browser gives its key up."""
    _set(request, response, NAME, participant.key if participant else "", room.get_absolute_url())


def store_for_a_night(request: HttpRequest, response: HttpResponse, key: str) -> None:
    _set(request, response, NIGHT_NAME, key, _NIGHT_PATH)


def _set(request: HttpRequest, response: HttpResponse, name: str, key: str, path: str) -> None:
    response.set_cookie(
        name,
        key,
        max_age=_MAX_AGE if key else 0,
        path=path,
        secure=request.is_secure(),
        httponly=True,
        samesite="Lax",
    )


def last_room(request: HttpRequest) -> str:
    return str(request.session.get(_LAST_ROOM, ""))


def last_name(request: HttpRequest, league: League | None = None) -> str:
    in_a_league = league and request.session.get(_LAST_NAME_IN_A_LEAGUE)
    return str(in_a_league or profiles.visitor_of(request).name)


def who_plays_bots(request: HttpRequest, league: League | None = None) -> Name | Device:
    """For a lesson or another try: this phone's player, the name that it remembers, or “Guest”."""
    device = profiles.of_request(request, league).device
    if device and league in (None, device.player.league):
        return device
    name = last_name(request)
    return read_name(name if is_visible(name) else GUEST)
