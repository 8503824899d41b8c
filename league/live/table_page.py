"""A table's live page. A thousand phones may have it open, so each part does little."""

import secrets
from dataclasses import replace
from functools import lru_cache
from time import monotonic
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.access.pages import visitor_of
from league.access.visitors import host_of
from league.live import pads
from league.live.snapshots import Moment
from league.models import Table
from league.news.parts import Part, asked_for, heard_by
from league.news.tickets import Urgency
from league.nights import hall

# In a hall with more players, a table sees the leaders and its own.
MOST_IN_FULL = 20
LEADERS = 5
# In the query, when a player's own page fetches a part from here.
PERSONAL = "personal"
_ANY_TOKEN = secrets.token_hex()


@require_safe
@never_cache
def detail(request: HttpRequest, token: str) -> HttpResponse:
    heard = heard_by(request) if asked_for(request) == "pad" else ""
    moment, table = _read_once(token, heard, int(monotonic())) if heard else _read(token)
    return _page(request, moment, table)


@lru_cache(maxsize=256)
def _read_once(token: str, heard: str, second: int) -> tuple[Moment, Table]:
    """A table's phones are told together. What is read after the news is new enough for all."""
    return _read(token)


def _read(token: str) -> tuple[Moment, Table]:
    pk, night, league = _whereabouts(token)
    moment = Moment(league=league, night=night, tables=[pk])
    table = moment.tables.get(pk)
    # The link may have been replaced since it was first looked up.
    if table is None or table.token != token:
        raise Http404
    return moment, table


@lru_cache(maxsize=1024)
def _whereabouts(token: str) -> tuple[int, int, int]:
    table = get_object_or_404(Table.objects.select_related("night"), token=token)
    return table.pk, table.night_id, table.night.league_id


def _page(request: HttpRequest, moment: Moment, table: Table) -> HttpResponse:
    night, wanted = moment.night, asked_for(request)
    context: dict[str, Any] = {"league": night.league, "night": night, "table": table}
    context |= {"places": moment.places, "hall": moment.tonight, "moment": moment}
    if wanted != "pad":
        context |= visitor_of(request, night.league)
    if not night.is_past:
        context |= {
            "pad_part": Part("pad", moment.of_table(table)),
            "tonight_part": Part("tonight", moment.of_results, Urgency.CALM, rests=1),
            "places_part": Part("places", moment.of_places, Urgency.CALM),
        }
    if wanted in ("pad", ""):
        context |= pad(request, moment, table, is_personal=PERSONAL in request.GET)
    if wanted == "pad" and context["pad"] and context["pad"].is_anyones and not context["is_host"]:
        return _anyones_pad(request, moment, context)
    if wanted in ("tonight", ""):
        context |= standings(request, moment, table)
    template = f"_table_{wanted}" if wanted in ("pad", "tonight", "places") else "table"
    return render(request, f"league/live/{template}.html", context)


def _anyones_pad(request: HttpRequest, moment: Moment, context: dict[str, Any]) -> HttpResponse:
    """Most phones at a table are sent the same, but for their CSRF token."""
    language = get_language()
    key = language, request.GET.urlencode()
    if key not in moment.rendered:
        # Without a request, no context processor names the language that its buttons are cached by.
        context |= {"csrf_token": _ANY_TOKEN, "language": language}
        moment.rendered[key] = render_to_string("league/live/_table_pad.html", context)
    return HttpResponse(moment.rendered[key].replace(_ANY_TOKEN, get_token(request)))


def pad(request: HttpRequest, moment: Moment, table: Table, *, is_personal: bool) -> dict[str, Any]:
    at = moment.at(table)
    is_host = not is_personal and host_of(request, moment.night.league) is not None
    # A player's last round was most likely at another table.
    at = replace(at, round_before=None) if is_personal else at
    before = at.round_before
    if before and request.GET.get("round") == str(before.pk) and not moment.night.is_closed:
        state = next((each for each in hall.tables_of(before) if each.table == table), None)
        at = replace(at, state=state)
    shown = pads.pad_for(request, at, is_host=is_host)
    return {
        "is_host": is_host,
        "pad": shown,
        "questions": [] if shown else pads.questions(request, at.waiting, is_host=is_host),
        "round_before": before,
    }


def standings(request: HttpRequest, moment: Moment, table: Table | None) -> dict[str, Any]:
    rows = moment.tonight.standings
    if len(rows) <= MOST_IN_FULL or "everyone" in request.GET:
        return {"rows": rows}
    here = moment.places.seated_at.get(table.pk, ()) if table else ()
    own = [row for row in rows[LEADERS:] if row.who.id in here]
    return {"rows": rows[:LEADERS] + own, "is_abridged": True}
