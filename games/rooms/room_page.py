"""A room's page: saying who you are, sitting down, and the table that its script fills in."""

from http import HTTPStatus
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.models import Participant, Room
from games.rooms import (
    access,
    delays,
    grants,
    linking_players,
    moves,
    reactions,
    room_cache,
    seat_cookie,
    seating,
    table_json,
)
from games.rooms.room_state import RoomState
from games.rooms.snapshot import RoomSnapshot
from league.accounts.access import permissions
from league.common.names import Name
from league.common.responses import refusals_shown_on
from league.joining import choosing, claims
from league.joining.forms import NameForm
from league.models import Device, League
from league.realtime import subscriptions


@never_cache
def detail(request: HttpRequest, code: str) -> HttpResponse:
    if code != code.lower():
        return redirect("room", code.lower())  # or the seat's cookie would not come along
    try:
        state, by_cookie = access.find_seat(request, code)
    except Http404:
        return render(request, "games/rooms/gone.html", status=HTTPStatus.NOT_FOUND)
    snapshot, room = state.snapshot, state.snapshot.room
    if snapshot.night:
        return redirect(f"{reverse('online-night', args=[room.night_id])}?watch={room.pk}")
    if snapshot.league and "player" in request.POST:
        return choosing.take_posted_name(
            request, snapshot.league, next_path=room.get_absolute_url()
        )
    device = permissions.device_of(request, room.league) if room.league else None
    participant = _seat_of(request, snapshot, device, by_cookie) if device else by_cookie
    response = _sit_or_show(request, state, participant, device)
    if participant != by_cookie and seat_cookie.NAME not in response.cookies:
        seat_cookie.store(request, response, room, participant)
    return response


def _seat_of(
    request: HttpRequest, snapshot: RoomSnapshot, device: Device, by_cookie: Participant | None
) -> Participant | None:
    """A browser has one seat's cookie for a room, which follows whoever is using a shared phone."""
    own_place = seating.participant_of_player(snapshot, device.player)
    if own_place and own_place.grant == grants.of_device(device):
        return own_place
    if by_cookie and by_cookie.player:
        return by_cookie if by_cookie.player.person == device.person else None
    # Only they can say whether a visitor who sat down on this phone was the same person.
    if by_cookie and request.POST.get("seat") == "mine":
        grant = grants.of_device(device)
        linking_players.identify(participant=by_cookie, player=device.player, grant=grant)
    return None if request.POST.get("seat") == "not mine" else by_cookie


def _sit_or_show(
    request: HttpRequest,
    state: RoomState,
    participant: Participant | None,
    device: Device | None,
) -> HttpResponse:
    snapshot = state.snapshot
    room, league = snapshot.room, snapshot.league
    posted = request.POST if request.method == "POST" else None
    form = NameForm(posted, initial={"name": seat_cookie.last_name(request, room.league)})
    if form.is_bound and (participant or "seat" in request.POST):
        return redirect(room)
    if form.is_bound and device:
        return _sit(request, room, device)
    if form.is_valid():
        with refusals_shown_on(form):
            return _sit_by_name(request, room, form.cleaned_data["name"])
    context: dict[str, Any] = {
        "room": room,
        "participant": participant,
        "form": form,
        "may_close": access.may_close(request, room),
        "has_ended": snapshot.has_ended(seat_cookie.key_of(request)),
    }
    is_unknown = not (device or participant or "watch" in request.GET)
    if league and (is_unknown or "names" in request.GET):
        context |= choosing.context(request, league)
        return render(request, "games/rooms/choose_name.html", context)
    context |= _room_context(request, snapshot, participant, device)
    # On a slow line, a request for the table would keep the cards back for another round trip.
    context["first_table"] = table_json.for_page(moves.catch_up(state), participant, delays.now())
    return render(request, "games/rooms/room.html", context)


def _sit_by_name(request: HttpRequest, room: Room, name: Name) -> HttpResponse:
    """A member who types their name, and does not press it, would be a visitor by accident."""
    vouched_by = grants.of_organiser(request, room.league)
    if room.league and not vouched_by:
        claims.refuse_listed_name(room.league, name)
    return _sit(request, room, name, vouched_by)


def _sit(
    request: HttpRequest, room: Room, who: Name | Device, vouched_by: grants.Grant | None = None
) -> HttpResponse:
    try:
        participant = seating.sit(room=room, who=who, vouched_by=vouched_by)
    except seating.SeatIsHeld as held:
        return redirect("ask-for-seat", room.code, held.participant.pk)
    typed_name = str(who) if isinstance(who, Name) else ""
    return seat_cookie.go_to_seat(request, participant, typed_name=typed_name)


def table_context(league: League | None, **flags: bool) -> dict[str, Any]:
    """What every page with a card table needs. Its script reads `config`."""
    # A room outside any league uses a new league's default words.
    words = league or League()
    named = {"loser": words.the_loser, "thulla": words.the_thulla, "league": league and league.name}
    return {"reactions": reactions.offered_in(league), "config": named | flags}


def _room_context(
    request: HttpRequest,
    snapshot: RoomSnapshot,
    participant: Participant | None,
    device: Device | None,
) -> dict[str, Any]:
    room, league = snapshot.room, snapshot.room.league
    own_place = seating.participant_of_player(snapshot, device.player) if device else None
    may_vouch = participant is not None and access.is_league_member(request, room)
    return {
        "device": device,
        "is_shared": league and len(permissions.people_on_phone(request, league)) > 1,
        "own_place": own_place,
        "is_on_another_device": own_place and snapshot.has_access(own_place),
        "sees_league": league and permissions.may_see(request, league),
        "ticket": subscriptions.sign(room_cache.topics_of(room.code), subscriptions.Priority.FIRST),
        **table_context(league, is_lesson=room.is_lesson, may_vouch=may_vouch),
    }
