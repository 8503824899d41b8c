"""The pieces of joining that other features' pages show."""

from typing import Any

from django import template
from django.template import Context

from league.accounts.access import permissions
from league.joining import choosing, claims, devices
from league.models import Claim, League, Night
from league.realtime import topics
from league.realtime.parts import Part, requested_part
from league.realtime.subscriptions import Priority

# An organiser's other pages must stay usable, however many are waiting.
MAX_CLAIMS_SHOWN = 3

register = template.Library()


@register.inclusion_tag("league/joining/_who.html", takes_context=True)
def who_this_phone_is(context: Context, league: League) -> dict[str, Any]:
    return {"league": league, "people": permissions.people_on_phone(context["request"], league)}


@register.inclusion_tag("league/joining/_claims.html", takes_context=True)
def claims_to_answer(
    context: Context,
    league: League,
    *,
    is_live: bool = True,
    in_room: bool = False,
    show_all: bool = False,
) -> dict[str, Any]:
    """In a room, players are also asked about a free name that was chosen at its door."""
    request = context["request"]
    if requested_part(request) not in ("", "claims") or not permissions.is_member(request, league):
        return {}
    topic = devices.claims_topic(league.pk)
    part = is_live and Part("claims", topics.versions([topic]), Priority.CALM, rests=1)
    waiting: list[Claim] = []
    device = permissions.device_of(request, league)
    if is_host := bool(permissions.host_of(request, league)):
        waiting = list(league.claims.waiting().select_related("player__merge"))
    elif device:
        waiting = claims.for_player(device, at_path=request.path if in_room else "")
    shown = waiting if show_all else waiting[:MAX_CLAIMS_SHOWN]
    return {
        "league": league,
        "part": part,
        "claims": [(each, each.player and devices.is_in_use(each.player)) for each in shown],
        "other_phone": device and next(iter(devices.phones_to_recognise(device)), None),
        "has_more": is_host and shown != waiting,
    }


@register.inclusion_tag("league/joining/_names_at_a_night.html", takes_context=True)
def choice_of_names(context: Context, league: League, night: Night) -> dict[str, Any]:
    request = context["request"]
    if permissions.is_member(request, league):
        return {}
    is_open = night.is_planned and not permissions.me(request, league)
    return choosing.context(request, league) | {"league": league, "is_open": is_open}
