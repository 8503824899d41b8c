"""Links to rooms for other features' pages, whose code then need not import this package."""

from typing import Any

from django import template
from django.template import Context
from django.utils import timezone

from games.models import Room
from games.online_nights import control_panel
from games.permissions import may_play
from games.rooms import seat_cookie
from games.rooms import services as rooms
from games.solo import profiles, stats
from league.accounts.access import permissions
from league.models import League, Night

register = template.Library()


@register.inclusion_tag("games/solo/_greeting.html", takes_context=True)
def greeting(context: Context) -> dict[str, Any]:
    return {"profile": profiles.of_request(context["request"])}


@register.inclusion_tag("games/rooms/_ways_to_play.html", takes_context=True)
def ways_to_play(context: Context) -> dict[str, Any]:
    request = context["request"]
    last = Room.objects.filter(code=seat_cookie.last_room(request), is_closed=False)
    profile = profiles.of_request(request)
    return {
        "profile": profile,
        "may_play": may_play(request),
        "records": stats.by_level(profile.owner).values(),
        "level": stats.latest_level(profile.owner),
        "last_room": last.filter(changed_at__gt=timezone.now() - rooms.LISTED_FOR).first(),
    }


@register.inclusion_tag("games/rooms/_open_rooms.html", takes_context=True)
def open_rooms(context: Context, league: League) -> dict[str, Any]:
    """Listed only for the league's members, because a room's code would let a viewer sit down."""
    found = rooms.of_league(league) if permissions.is_member(context["request"], league) else []
    return {"rooms": [(each.room, each.seated_people) for each in found]}


@register.inclusion_tag("games/online_nights/_controls.html")
def night_controls(night: Night) -> dict[str, Any]:
    return control_panel.context(night)
