"""The requests of a room's script. Only `state` and the stream carry cards."""

import json
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.models import Participant
from games.rooms import (
    access,
    dealing,
    delays,
    grants,
    kick_and_lock,
    linking_players,
    moves,
    reactions,
    records,
    seat_requests,
    seating,
    table_json,
)
from games.rooms.room_state import RoomState
from games.rooms.snapshot import RoomSnapshot
from league.accounts.access import permissions
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.responses import download, number_in

SeatAction = Callable[[HttpRequest, RoomState, Participant], None]


@require_safe
@never_cache
def state(request: HttpRequest, code: str) -> HttpResponse:
    """The table as JSON, for a page that has no stream or whose move was refused."""
    state, participant = access.find_seat(request, code)
    return JsonResponse(table_json.for_page(moves.catch_up(state), participant, delays.now()))


@require_safe
def record(request: HttpRequest, code: str, number: int) -> HttpResponse:
    try:
        line = json.dumps(records.as_dict(access.find_seat(request, code)[0].snapshot, number))
    except Refusal as refusal:
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", HTTPStatus.CONFLICT)
    return download(f"{line}\n", name=f"deal-{number}.jsonl", content_type="application/jsonl")


def _seat_required(action: SeatAction) -> Callable[[HttpRequest, str], HttpResponse]:
    """Make a view that needs a seat. It answers only with any refusal: the stream has the rest."""

    @require_POST
    @wraps(action)
    def view(request: HttpRequest, code: str) -> HttpResponse:
        state, participant = access.find_seat(request, code)
        if participant is None:
            message = say("This device has no seat here.")
            return JsonResponse({"message": message}, status=HTTPStatus.FORBIDDEN)
        try:
            action(request, state, participant)
        except Refusal as refusal:
            return JsonResponse({"message": str(refusal)}, status=HTTPStatus.CONFLICT)
        return JsonResponse({})

    return view


def _posted_number(request: HttpRequest, name: str) -> int:
    if (number := number_in(request.POST, name)) is None:
        raise Refusal(f"The {name} must be a whole number.")
    return number


def _posted_participant(request: HttpRequest, snapshot: RoomSnapshot) -> Participant:
    if participant := snapshot.participants.get(_posted_number(request, "who")):
        return participant
    raise Refusal(say("They are not in this room."))


def _vouch(request: HttpRequest, snapshot: RoomSnapshot, by: Participant) -> None:
    league, target = snapshot.room.league, _posted_participant(request, snapshot)
    assert league
    device = permissions.device_of(request, league)
    organiser = grants.of_organiser(request, league)
    if device and target == by:
        linking_players.identify(
            participant=target, player=device.player, grant=grants.of_device(device)
        )
    elif organiser:
        linking_players.vouch_for(participant=target, grant=organiser, by_organiser=True)
    elif device:
        linking_players.vouch_for(
            participant=target, grant=grants.of_device(device), by_organiser=False
        )


@_seat_required
def move(request: HttpRequest, state: RoomState, participant: Participant) -> None:
    deal, ply = _posted_number(request, "deal"), _posted_number(request, "ply")
    moves.play(
        state=state, participant=participant, deal=deal, ply=ply, move=request.POST.get("move", "")
    )


@_seat_required
def act(request: HttpRequest, state: RoomState, participant: Participant) -> None:
    """Everything that a participant can do from the page, other than a move."""
    # First end any seats that have lost access, so that they are not dealt in.
    snapshot = (moves.catch_up(state) if state.snapshot.lapsed else state).snapshot
    match request.POST.get("do"):
        case "deal":
            dealing.deal(by=participant, after=_posted_number(request, "after"))
        case "skip":
            dealing.skip_to_the_end(by=participant)
        case "set-clock":
            dealing.set_turn_clock(
                seconds=_posted_number(request, "seconds") or None, by=participant
            )
        case "set-pace":
            dealing.set_pace(pace=request.POST.get("pace", ""), by=participant)
        case "resize":
            seating.resize(seats=_posted_number(request, "seats"), by=participant)
        case "step-away":
            seating.step_away(participant=participant)
        case "come-back":
            seating.come_back(participant=participant)
        case "go-on-without":
            seating.go_on_without(
                participant=_posted_participant(request, snapshot), by=participant
            )
        case "shuffle":
            seating.shuffle(by=participant)
        case "answer-seat-request":
            number, is_yes = _posted_number(request, "number"), request.POST.get("answer") == "yes"
            seat_requests.answer(number=number, approve=is_yes, by=participant)
        case "keep-out":
            kick_and_lock.keep_out(
                participant=_posted_participant(request, snapshot), by=participant
            )
        case "lock" | "unlock" as action:
            kick_and_lock.set_locked(is_locked=action == "lock", by=participant)
        case "vouch" if access.is_league_member(request, snapshot.room):
            _vouch(request, snapshot, participant)
        case "react":
            reactions.react(
                participant=participant,
                reaction=request.POST.get("reaction", ""),
                to=_posted_participant(request, snapshot) if request.POST.get("who") else None,
            )
        case _:
            raise Refusal(say("You cannot do that now."))
    # Make the due moves in this thread. On the streams' thread, they would delay other rooms.
    moves.read_and_catch_up(snapshot.room.code)
