"""What the pages of a competition share."""

from dataclasses import replace
from typing import Any
from zoneinfo import ZoneInfo

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from games.competitions import entries, permissions
from games.models import Competition, Entrant
from games.tournaments import progress
from league.common.local_times import reader
from league.common.responses import number_in
from league.realtime.parts import requested_part

# A whole class may be watching, and every batch of every round is news.
_SECONDS_BETWEEN_FETCHES = 3
_FAULTS_SHOWN, _LOSSES_SHOWN = 3, 12


def readers_zone() -> ZoneInfo:
    return reader.zone() or ZoneInfo(settings.TIME_ZONE)


def starter_bot() -> str:
    return render_to_string("games/competitions/starter_bot.txt")


def context_for(request: HttpRequest, competition: Competition) -> dict[str, Any]:
    """Call it before reading anything else, so that the page is no older than its `part` says."""
    return {
        "part": replace(progress.live_part(), rests=_SECONDS_BETWEEN_FETCHES),
        "competition": competition,
        "me": permissions.entrant_of(request.user, competition),
        "may_run": permissions.may_run(request.user, competition),
        "zone": readers_zone(),
    }


def render_live(request: HttpRequest, name: str, context: dict[str, Any]) -> HttpResponse:
    """The page `name`, or only `_name`, which is the part of it that updates by itself."""
    prefix = "_" if requested_part(request) else ""
    return render(request, f"games/competitions/{prefix}{name}.html", context)


def uploads_of(request: HttpRequest, entrant: Entrant) -> dict[str, Any]:
    """Every version, and the lost deals of the one that is asked for, or else of the newest."""
    versions, wanted = entries.versions_of(entrant), number_in(request.GET, "version")
    if not versions:
        return {}
    shown = next((each for each in versions if each.bot.version == wanted), versions[0])
    lost = entries.lost_deals(shown.bot, reader=request.user)
    return {
        "versions": versions,
        "entry": next((each for each in versions if each.is_entry), None),
        "shown": shown,
        "faults": lost.exclude(fault="")[:_FAULTS_SHOWN],
        "losses": lost.filter(fault="")[:_LOSSES_SHOWN],
    }
