"""An online night's screen, for its players, for watchers and for its TV."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.online_nights import control_panel, keys, lobby, plain_table, screen_json, screen_state
from games.online_nights.screen_state import Viewer
from games.rooms import delays, grants, night_key_cache, room_page, seat_cookie
from league.accounts.access import permissions
from league.accounts.access.rendering import visitor_context
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.optimistic_forms import require_unchanged_subject
from league.common.responses import go_back, number_in, organiser
from league.leagues.services import DEMO_COUSINS_SLUG
from league.models import Device, League, Night
from league.nights.online import services as controls
from league.realtime import subscriptions, topics
from league.realtime.parts import Part
from league.realtime.subscriptions import Priority

_SECONDS_BETWEEN_PLAIN_TABLES = 1


def _night_to_see(request: HttpRequest, pk: int) -> Night:
    night = get_object_or_404(Night.objects.select_related("league"), pk=pk)
    if not permissions.may_see(request, night.league):
        raise Http404
    return night


@require_safe
@never_cache
def screen(request: HttpRequest, pk: int) -> HttpResponse:
    night = _night_to_see(request, pk)
    if night.is_closed or not night.has_online_play:
        return redirect(night)
    league, device = night.league, permissions.device_of(request, night.league)
    context = visitor_context(request, league) | _page_context(night, request.path)
    context["call_link"] = permissions.is_member(request, league) and night.call_link
    context["starts_when_joined"] = league.is_demo and league.slug == DEMO_COUSINS_SLUG
    if context["is_host"]:
        context |= control_panel.context(night)
    response = render(request, "games/online_nights/screen.html", context)
    if device and not ("watch" in request.GET and _plays_on_another(device, night)):
        key = keys.take(night=night, device=device)
        seat_cookie.store_for_a_night(request, response, key.key)
    return response


def _plays_on_another(device: Device, night: Night) -> bool:
    """Pressing "Watch" on a laptop must not take the cards away from that person's phone."""
    given = night_key_cache.read(night)
    held = given.of_person.get(device.person.pk)
    return held is not None and held.key in given.in_use and held.grant != grants.of_device(device)


def _page_context(night: Night, address: str) -> dict[str, Any]:
    return {
        "night": night,
        "league": night.league,
        "table_address": address,
        "ticket": subscriptions.sign([topics.whole_night(night.pk)], Priority.FIRST),
        **room_page.table_context(night.league),
    }


@require_safe
@never_cache
def state(request: HttpRequest, pk: int) -> HttpResponse:
    """The screen as JSON, for a page that has no stream or no key."""
    night = _night_to_see(request, pk)
    device = permissions.device_of(request, night.league)
    key = request.COOKIES.get(seat_cookie.NIGHT_NAME, "")
    viewer = Viewer(key, device.person if device else None, number_in(request.GET, "watch"))
    return JsonResponse(screen_json.of(screen_state.read(pk, viewer, {}), delays.now()))


def _json_or_redirect(action: Callable[[HttpRequest, int], str]) -> Callable[..., HttpResponse]:
    """Make a view of an action, which returns the address to go to, or else "".

    The screen's script stays on its page, so it is answered with JSON.
    """

    @require_POST
    @wraps(action)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        if request.accepts("text/html"):
            return redirect(action(request, pk) or go_back(request, otherwise="home")["Location"])
        try:
            address = action(request, pk)
        except Refusal as refusal:
            return JsonResponse({"message": str(refusal)}, status=HTTPStatus.CONFLICT)
        return JsonResponse({"go": address})

    return view


@_json_or_redirect
def act(request: HttpRequest, pk: int) -> str:
    """What a player can do about the night."""
    night = _night_to_see(request, pk)
    if (device := permissions.device_of(request, night.league)) is None:
        raise Http404
    match request.POST.get("do"):
        case "join":
            lobby.join(night=night, player=device.person)
            return reverse("online-night", args=[pk])
        case "cannot-play":
            lobby.withdraw(night=night, player=device.person)
            return reverse("my-page", args=[night.league.slug])
        case "still-here":
            keys.note_still_here(night=night, key=request.COOKIES.get(seat_cookie.NIGHT_NAME, ""))
            return ""
    raise Refusal(say("You cannot do that now."))


def _night_to_run(request: HttpRequest, pk: int) -> Night:
    leagues = League.objects.run_by(organiser(request))
    return get_object_or_404(Night.objects.select_related("league"), pk=pk, league__in=leagues)


@login_required
@require_safe
@never_cache
def show_controls(request: HttpRequest, pk: int) -> HttpResponse:
    context = control_panel.context(_night_to_run(request, pk))
    return render(request, "games/online_nights/_controls.html", context)


@login_required
@_json_or_redirect
def control(request: HttpRequest, pk: int) -> str:
    night, action = _night_to_run(request, pk), request.POST.get("do", "")
    if action == "start":
        lobby.start(night=night)
    elif action in controls.CONTROLS:
        require_unchanged_subject(request, control_panel.length_of(night, night.current_round()))
        controls.CONTROLS[action](night=night)
    else:
        raise Refusal(say("You cannot do that now."))
    return ""


def _night_of_tv(token: str) -> Night:
    night = get_object_or_404(Night.objects.select_related("league"), tv_token=token)
    # Use the league's language, because nobody sets the language of a TV's browser.
    translation.activate(night.league.language)
    return night


def _screen_of_tv(request: HttpRequest, night: Night) -> screen_state.ScreenState:
    return screen_state.read(night.pk, Viewer(watches=number_in(request.GET, "watch")), {})


@require_safe
@never_cache
def tv(request: HttpRequest, token: str) -> HttpResponse:
    night = _night_of_tv(token)
    if night.is_closed or not night.has_online_play:
        return redirect("tv", token)
    context = _page_context(night, request.path) | {"tv_token": token}
    if "plain" not in request.GET:
        return render(request, "games/online_nights/screen.html", context)
    context |= plain_table.context(_screen_of_tv(request, night), delays.now())
    context["part"] = Part("table", {}, expires=_SECONDS_BETWEEN_PLAIN_TABLES)
    return render(request, "games/online_nights/plain_table.html", context)


@require_safe
@never_cache
def tv_state(request: HttpRequest, token: str) -> HttpResponse:
    night = _night_of_tv(token)
    if night.is_closed:
        return JsonResponse({"night": {"go": reverse("tv", args=[token])}})
    return JsonResponse(screen_json.of(_screen_of_tv(request, night), delays.now()))
