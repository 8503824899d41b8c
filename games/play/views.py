"""The ways into a room."""

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.models import Room
from games.play import access, opening, seat_cookie, seating
from games.play.forms import RoomForm
from league.access import visitors
from league.access.pages import visitor_of
from league.common.names import Name
from league.common.responses import refusals_shown_on
from league.common.words import say
from league.results import online

LEVEL = "level_against_bots"


@require_POST
def against_bots(request: HttpRequest) -> HttpResponse:
    access.admit_opener(request)
    level = request.POST.get("level", Room.Level.EASY)
    sitter = opening.against_bots(name=seat_cookie.name_to_play_by(request), level=level)
    request.session[LEVEL] = level
    return seat_cookie.go_to_seat(request, sitter)


@require_POST
def lesson(request: HttpRequest, slug: str = "") -> HttpResponse:
    league = visitors.league_to_see(request, slug) if slug else None
    access.admit_opener(request)
    return seat_cookie.go_to_seat(
        request, opening.lesson_for(name=seat_cookie.name_to_play_by(request), league=league)
    )


def new_room(request: HttpRequest, slug: str = "") -> HttpResponse:
    league = visitors.league_to_see(request, slug) if slug else None
    holder = league and visitors.link_holder(request, league)
    me = league and visitors.me(request, league)
    form = RoomForm(
        request.POST if request.method == "POST" else None,
        league=league,
        tonight=online.night_to_join(league) if league else None,
        # The name by which the league will know them again, whatever script they read.
        name=str(Name(me.name, me.nickname)) if me else seat_cookie.last_name(request),
        asks_name=not holder,
    )
    if form.is_bound:
        access.admit_opener(request, league)
    if form.is_valid():
        details = form.details()
        name = details.pop("name", "")
        with refusals_shown_on(form), transaction.atomic():
            room = opening.open_room(league=league, **details)
            sitter = seating.sit(room=room, who=holder or name, is_vouched_for=bool(league))
            return seat_cookie.go_to_seat(request, sitter, typed_name=str(name))
    context = {"form": form, "may_play": access.may_play(request)}
    if league is None:
        return render(request, "games/play/new_room.html", context)
    context["is_member"] = access.is_member(request, league)
    return render(request, "games/play/league.html", visitor_of(request, league) | context)


@require_safe
def by_code(request: HttpRequest) -> HttpResponse:
    code = "".join(filter(str.isalnum, request.GET.get("code", "").rstrip("/ ").split("/")[-1]))
    try:
        return redirect(access.find(request, code[:20], key="").setting.room)
    except Http404:
        messages.error(
            request,
            say("No room has the code “{code}”. Check it, or ask for the link.", code=code[:20]),
        )
        return redirect("home")
