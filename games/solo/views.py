"""The pages that start and give up a match, and a player's own record."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from games.coach import puzzle_answers
from games.models import Visitor
from games.rooms import access, seat_cookie
from games.solo import matches, profiles, stats
from games.solo.forms import VisitorForm
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.responses import confirm, number_in, refusals_shown_on
from league.players.avatars.services import EMOJI


@require_POST
def play(request: HttpRequest) -> HttpResponse:
    access.require_may_open_room(request)
    profile = profiles.for_playing(request)
    level = request.POST.get("level") or stats.latest_level(profile.owner)
    return seat_cookie.go_to_seat(request, matches.play(profile=profile, level=level))


def give_up(request: HttpRequest, code: str) -> HttpResponse:
    state, participant = access.find_seat(request, code)
    room = state.snapshot.room
    if participant is None or not room.is_match:
        raise Http404
    if request.method == "POST":
        matches.give_up(room=room)
    elif room.match.is_won is None:
        return confirm(
            request,
            question=say("Give up this match?"),
            warning=say("It will count as a match that you lost."),
            action=say("Give up this match"),
            back=room.get_absolute_url(),
        )
    return redirect("home")


@never_cache
def profile(request: HttpRequest) -> HttpResponse:
    current, visitor = profiles.of_request(request), profiles.visitor_of(request)
    posted = request.POST if request.method == "POST" else None
    form = VisitorForm(posted, initial={"name": visitor.name, "emoji": visitor.emoji})
    if form.is_valid():
        with refusals_shown_on(form):
            return _update_visitor(request, form)
    context = {
        "profile": current,
        "form": form,
        "emoji_choices": EMOJI,
        "next": _next_path(request),
        "records": stats.by_level(current.owner).values(),
        "puzzles": puzzle_answers.history_of(current.owner, puzzle_answers.today(current.league)),
        "others": profiles.others_on_phone(request),
        "earlier_visitor": current.device and profiles.has_history(visitor) and visitor,
    }
    return render(request, "games/solo/profile.html", context)


def _update_visitor(request: HttpRequest, form: VisitorForm) -> HttpResponse:
    visitor = profiles.for_playing(request).owner
    if not isinstance(visitor, Visitor):
        raise Refusal(say("This phone uses the name that you have in your league."))
    emoji = form.cleaned_data["emoji"] if "emoji" in request.POST else visitor.emoji
    profiles.update_visitor(visitor=visitor, name=form.cleaned_data["name"], emoji=emoji)
    return redirect(_next_path(request) or "home")


def _next_path(request: HttpRequest) -> str:
    path = request.POST.get("next") or request.GET.get("next", "")
    is_here = path.startswith("/") and url_has_allowed_host_and_scheme(path, allowed_hosts=None)
    return path if is_here else ""


@require_POST
def switch_player(request: HttpRequest) -> HttpResponse:
    for device in profiles.others_on_phone(request):
        if device.pk == number_in(request.POST, "device"):
            profiles.switch_to(request, device)
    return redirect("home")


@require_POST
def add_history(request: HttpRequest) -> HttpResponse:
    if device := profiles.of_request(request).device and profiles.for_playing(request).device:
        profiles.add_history(visitor=profiles.visitor_of(request), player=device.player)
        messages.success(request, say("Those results are now part of your record."))
    return redirect("profile")
