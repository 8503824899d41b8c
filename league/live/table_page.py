"""A table's live page. A thousand phones may have it open, so each part does little."""

import secrets
from dataclasses import replace
from functools import lru_cache
from time import monotonic
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.accounts.access import recorders
from league.accounts.access.recorders import Recorder
from league.accounts.access.rendering import visitor_of
from league.live import button_pads
from league.live.snapshots import NightSnapshot
from league.models import Table
from league.nights import hall
from league.realtime.parts import Part, heard_by, requested_part
from league.realtime.subscriptions import Priority

# In a hall with more players, a table sees the leaders and its own.
MOST_IN_FULL = 20
LEADERS = 5
_ANY_TOKEN, _ANY_KEY = secrets.token_hex(), secrets.token_hex()


class _Found(NamedTuple):
    """A table, by ids, when a key of it was first used."""

    table: int
    night: int
    league: int
    # So that phones on a new link share no reading from before it was made.
    token: str


@require_safe
@never_cache
def detail(request: HttpRequest, token: str) -> HttpResponse:
    found = _whereabouts(token)
    heard = heard_by(request) if requested_part(request) == "pad" else ""
    snapshot, table = _read_once(found, heard, int(monotonic())) if heard else _read(found)
    return _page(request, recorders.admit(request, token, table), snapshot, table)


@lru_cache(maxsize=256)
def _read_once(found: _Found, heard: str, second: int) -> tuple[NightSnapshot, Table]:
    """A table's phones are told together. What is read after the news is new enough for all."""
    return _read(found)


def _read(found: _Found) -> tuple[NightSnapshot, Table]:
    snapshot = NightSnapshot(league=found.league, night=found.night, tables=[found.table])
    if found.table not in snapshot.tables:
        raise Http404
    return snapshot, snapshot.tables[found.table]


@lru_cache(maxsize=4096)
def _whereabouts(key: str) -> _Found:
    table = get_object_or_404(Table.objects.select_related("night"), recorders.table_named_by(key))
    return _Found(table.pk, table.night_id, table.night.league_id, table.token)


def _page(
    request: HttpRequest, recorder: Recorder, snapshot: NightSnapshot, table: Table
) -> HttpResponse:
    night, wanted = snapshot.night, requested_part(request)
    context = snapshot.context() | {"table": table}
    if wanted != "pad":
        context |= visitor_of(request, night.league)
    context |= {
        "pad_part": Part("pad", snapshot.of_table(table)),
        "tonight_part": Part("tonight", snapshot.of_results, Priority.CALM, rests=1),
        "places_part": Part("places", snapshot.of_places, Priority.CALM),
    }
    if wanted not in ("tonight", "places"):
        context |= pad(request, recorder, snapshot, table)
    if wanted == "pad" and context["pad"] and context["pad"].is_anyones and not recorder.is_host:
        return _anyones_pad(request, snapshot, context)
    if wanted not in ("pad", "places"):
        context |= standings(request, snapshot, table)
    template = f"_table_{wanted}" if wanted in ("pad", "tonight", "places") else "table"
    return render(request, f"league/live/{template}.html", context)


def _anyones_pad(
    request: HttpRequest, snapshot: NightSnapshot, context: dict[str, Any]
) -> HttpResponse:
    """Most phones at a table are sent the same, but for their CSRF token and their key."""
    language, key = get_language(), context["key"]
    kind = language, request.GET.urlencode(), context["is_personal"]
    if kind not in snapshot.rendered:
        # Without a request, no context processor names the language that its buttons are cached by.
        context |= {"csrf_token": _ANY_TOKEN, "language": language}
        first = render_to_string("league/live/_table_pad.html", context)
        snapshot.rendered[kind] = first.replace(key, _ANY_KEY)
    page = snapshot.rendered[kind]
    return HttpResponse(page.replace(_ANY_TOKEN, get_token(request)).replace(_ANY_KEY, key))


def pad(
    request: HttpRequest, recorder: Recorder, snapshot: NightSnapshot, table: Table
) -> dict[str, Any]:
    at, is_personal = snapshot.at(table), recorder.link_holder is not None
    before = at.round_before
    if before and request.GET.get("round") == str(before.pk) and not snapshot.night.is_closed:
        state = next((each for each in hall.tables_of(before) if each.table == table), None)
        losses = snapshot.seating.losses_of(state.seated if state else [])
        at = replace(at, state=state, losses=losses)
    # A player's last round was most likely at another table, which their own page offers.
    at = replace(at, round_before=None) if is_personal else at
    shown = button_pads.pad_for(recorder, at)
    return {
        "is_host": recorder.is_host,
        "is_personal": is_personal,
        "key": recorder.key_for(table),
        "pad": shown,
        "questions": [] if shown else button_pads.questions(recorder, at.waiting),
        "round_before": at.round_before,
    }


def standings(request: HttpRequest, snapshot: NightSnapshot, table: Table | None) -> dict[str, Any]:
    rows = snapshot.results.standings
    if len(rows) <= MOST_IN_FULL or "everyone" in request.GET:
        return {"rows": rows}
    here = snapshot.seating.seated_at.get(table.pk, ()) if table else ()
    own = [row for row in rows[LEADERS:] if row.who.id in here]
    return {"rows": rows[:LEADERS] + own, "is_abridged": True}
