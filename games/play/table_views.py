"""A room's own page, and what its script sends. Only `state` and the stream carry cards."""

import json
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.models import Sitter
from games.play import (
    access,
    dealing,
    grants,
    keeping_out,
    moves,
    pace,
    reactions,
    records,
    seat_cookie,
    seating,
    telling,
    vouching,
)
from games.play import scene as scenes
from games.play.forms import SitForm
from games.play.scene import Scene, Setting
from league.access import visitors
from league.common.errors import Refusal
from league.common.responses import download, number_in, refusals_shown_on
from league.common.words import say
from league.models import League
from league.news import tickets

Action = Callable[[HttpRequest, Scene, Sitter], None]


@never_cache
def page(request: HttpRequest, code: str) -> HttpResponse:
    if code != code.lower():
        return redirect("room", code.lower())  # or the seat's cookie would not come along
    try:
        scene, sitter = access.find_seat(request, code)
    except Http404:
        return render(request, "games/play/gone.html", status=HTTPStatus.NOT_FOUND)
    setting = scene.setting
    room, league = setting.room, setting.room.league
    holder = league and visitors.link_holder(request, league)
    own_place = seating.own_place(setting, holder) if holder else None
    posted = request.POST if request.method == "POST" else None
    form = SitForm(posted, initial={"name": seat_cookie.last_name(request, league)})
    if form.is_bound and sitter:
        return redirect(room)
    if form.is_bound and holder:
        return seat_cookie.go_to_seat(request, seating.sit(room=room, who=holder))
    if form.is_valid():
        name = form.cleaned_data["name"]
        with refusals_shown_on(form):
            sitter = seating.sit(
                room=room, who=name, vouched_by=grants.of_organiser(request, league)
            )
            return seat_cookie.go_to_seat(request, sitter, typed_name=str(name))
    words = league or League()
    context = {
        "room": room,
        "sitter": sitter,
        "form": form,
        "holder": holder and holder.person,
        "holder_link": holder and holder.personal_link(),
        "own_place": own_place,
        "is_on_another_device": own_place and setting.has_access(own_place),
        "has_ended": setting.has_ended(seat_cookie.key_of(request)),
        "may_close": access.may_close(request, room),
        "sees_league": league and visitors.visible_leagues(request).filter(pk=league.pk).exists(),
        "ticket": tickets.issue(scenes.topics_of(code), tickets.Urgency.FIRST),
        "reactions": reactions.REACTIONS,
        "facts": {
            "loser": words.the_loser,
            "thulla": words.the_thulla,
            "league": league and league.name,
            "is_lesson": room.is_lesson,
            "may_vouch": _may_vouch(request, setting, sitter),
        },
    }
    return render(request, "games/play/room.html", context)


@require_safe
@never_cache
def state(request: HttpRequest, code: str) -> HttpResponse:
    """For a page with no stream, or one whose move was refused."""
    scene, sitter = access.find_seat(request, code)
    return JsonResponse(telling.to_page(moves.catch_up(scene), sitter, pace.now()))


@require_safe
def record(request: HttpRequest, code: str, number: int) -> HttpResponse:
    try:
        line = json.dumps(records.of(access.find_seat(request, code)[0].setting, number))
    except Refusal as refusal:
        return HttpResponse(str(refusal), "text/plain; charset=utf-8", HTTPStatus.CONFLICT)
    return download(f"{line}\n", name=f"deal-{number}.jsonl", content_type="application/jsonl")


def _from_a_seat(action: Action) -> Callable[[HttpRequest, str], HttpResponse]:
    """The answer is only yes or why not. What came of it arrives as it does for everyone."""

    @require_POST
    @wraps(action)
    def view(request: HttpRequest, code: str) -> HttpResponse:
        scene, sitter = access.find_seat(request, code)
        if sitter is None:
            message = say("This device has no seat here.")
            return JsonResponse({"message": message}, status=HTTPStatus.FORBIDDEN)
        try:
            action(request, scene, sitter)
        except Refusal as refusal:
            return JsonResponse({"message": str(refusal)}, status=HTTPStatus.CONFLICT)
        return JsonResponse({})

    return view


def _number(request: HttpRequest, name: str) -> int:
    if (number := number_in(request.POST, name)) is None:
        raise Refusal(f"The {name} must be a whole number.")
    return number


def _named(request: HttpRequest, setting: Setting) -> Sitter:
    if sitter := setting.sitters.get(_number(request, "who")):
        return sitter
    raise Refusal(say("They are not in this room."))


def _may_vouch(request: HttpRequest, setting: Setting, sitter: Sitter | None) -> bool:
    league = setting.room.league
    return league is not None and sitter is not None and access.is_member(request, league)


def _vouch(request: HttpRequest, setting: Setting, by: Sitter) -> None:
    league, named = setting.room.league, _named(request, setting)
    assert league
    holder, organiser = visitors.link_holder(request, league), grants.of_organiser(request, league)
    if holder and named == by:
        vouching.identify(sitter=named, player=holder, grant=grants.of_link(holder))
    elif organiser:
        vouching.vouch_for(sitter=named, grant=organiser, by_organiser=True)
    elif holder:
        vouching.vouch_for(sitter=named, grant=grants.of_link(holder), by_organiser=False)


@_from_a_seat
def move(request: HttpRequest, scene: Scene, sitter: Sitter) -> None:
    deal, ply = _number(request, "deal"), _number(request, "ply")
    moves.play(scene=scene, sitter=sitter, deal=deal, ply=ply, move=request.POST.get("move", ""))


@_from_a_seat
def act(request: HttpRequest, scene: Scene, sitter: Sitter) -> None:
    """Everything else that a sitter can do."""
    # So that a seat which has just ended is not dealt in.
    setting = (moves.catch_up(scene) if scene.setting.lapsed else scene).setting
    match request.POST.get("do"):
        case "deal":
            dealing.deal(by=sitter, after=_number(request, "after"))
        case "skip":
            dealing.skip_to_the_end(by=sitter)
        case "set-clock":
            dealing.set_turn_clock(seconds=_number(request, "seconds") or None, by=sitter)
        case "resize":
            seating.resize(seats=_number(request, "seats"), by=sitter)
        case "step-away":
            seating.step_away(sitter=sitter)
        case "come-back":
            seating.come_back(sitter=sitter)
        case "go-on-without":
            seating.go_on_without(sitter=_named(request, setting), by=sitter)
        case "keep-out":
            keeping_out.keep_out(sitter=_named(request, setting), by=sitter)
        case "lock" | "unlock" as action:
            keeping_out.set_locked(is_locked=action == "lock", by=sitter)
        case "vouch" if _may_vouch(request, setting, sitter):
            _vouch(request, setting, sitter)
        case "react":
            reactions.react(sitter=sitter, reaction=request.POST.get("reaction", ""))
        case _:
            raise Refusal(say("That cannot be done from this seat."))
    # Here, so that playing a deal out holds up no other room's cards.
    moves.look(setting.room.code)
