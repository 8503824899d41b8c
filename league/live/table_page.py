"""A table's live page. A thousand phones may have it open, so its work is cached and shared."""

import secrets
from collections.abc import Collection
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

from league.accounts.access import recording_rights
from league.accounts.access.recording_rights import Recorder
from league.accounts.access.rendering import visitor_context
from league.common.local_times import reader
from league.live import button_pads
from league.live.snapshots import NightSnapshot
from league.models import Player, Table
from league.nights import night_state
from league.realtime.parts import Part, requested_part, versions_known_to
from league.realtime.subscriptions import Priority
from league.standings import Standing

# With more players than this, a table's standings show only the leaders and its own players.
MAX_ROWS_IN_FULL = 20
LEADERS = 5
_CSRF_PLACEHOLDER, _KEY_PLACEHOLDER = secrets.token_hex(), secrets.token_hex()


class _TableIds(NamedTuple):
    """What a key referred to when it was first used."""

    table: int
    night: int
    league: int
    # Part of the cache key, so that a new link never gets a snapshot from before it existed.
    token: str


@require_safe
@never_cache
def detail(request: HttpRequest, token: str) -> HttpResponse:
    ids = _ids_for_key(token)
    known_versions = versions_known_to(request) if requested_part(request) == "pad" else ""
    if known_versions:
        snapshot, table = _shared_snapshot(ids, known_versions, int(monotonic()))
    else:
        snapshot, table = _snapshot(ids)
    return _page(request, recording_rights.admit(request, token, table), snapshot, table)


@lru_cache(maxsize=256)
def _shared_snapshot(
    ids: _TableIds, known_versions: str, second: int
) -> tuple[NightSnapshot, Table]:
    """Phones that know of the same versions share a snapshot for one second."""
    return _snapshot(ids)


def _snapshot(ids: _TableIds) -> tuple[NightSnapshot, Table]:
    snapshot = NightSnapshot(league=ids.league, night=ids.night, tables=[ids.table])
    if ids.table not in snapshot.tables:
        raise Http404
    return snapshot, snapshot.tables[ids.table]


@lru_cache(maxsize=4096)
def _ids_for_key(key: str) -> _TableIds:
    table = get_object_or_404(
        Table.objects.select_related("night"), recording_rights.table_named_by(key)
    )
    return _TableIds(table.pk, table.night_id, table.night.league_id, table.token)


def _page(
    request: HttpRequest, recorder: Recorder, snapshot: NightSnapshot, table: Table
) -> HttpResponse:
    wanted = requested_part(request)
    context = snapshot.context() | {
        "table": table,
        "pad_part": Part("pad", snapshot.of_table(table)),
        "tonight_part": Part("tonight", snapshot.results_versions, Priority.CALM, rests=1),
        "places_part": Part("places", snapshot.seating_versions, Priority.CALM),
    }
    if wanted == "pad":
        context |= pad(request, recorder, snapshot, table)
        if context["pad"] and context["pad"].is_same_for_all and not recorder.is_host:
            return _shared_pad(request, snapshot, context)
        return render(request, "league/live/_table_pad.html", context)

    context |= visitor_context(request, snapshot.night.league)
    if wanted == "places":
        return render(request, "league/live/_table_places.html", context)

    context |= standings(request, snapshot, table)
    if wanted == "tonight":
        return render(request, "league/live/_table_tonight.html", context)

    context |= pad(request, recorder, snapshot, table)
    return render(request, "league/live/table.html", context)


def _shared_pad(
    request: HttpRequest, snapshot: NightSnapshot, context: dict[str, Any]
) -> HttpResponse:
    """Render the buttons once, then fill in each phone's own CSRF token and key."""
    language, key = get_language(), context["key"]
    cache_key = language, reader.reported_name(), request.GET.urlencode(), context["is_personal"]
    if cache_key not in snapshot.rendered:
        # Context processors do not run without a request, so the language is passed here.
        context |= {"csrf_token": _CSRF_PLACEHOLDER, "language": language}
        first = render_to_string("league/live/_table_pad.html", context)
        snapshot.rendered[cache_key] = first.replace(key, _KEY_PLACEHOLDER)
    page = snapshot.rendered[cache_key]
    return HttpResponse(
        page.replace(_CSRF_PLACEHOLDER, get_token(request)).replace(_KEY_PLACEHOLDER, key)
    )


def pad(
    request: HttpRequest, recorder: Recorder, snapshot: NightSnapshot, table: Table
) -> dict[str, Any]:
    """Template context for a table's buttons. `?round=` asks for those of the previous round."""
    at_table, is_personal = snapshot.at(table), recorder.device is not None
    before = at_table.round_before
    if before and request.GET.get("round") == str(before.pk) and not snapshot.night.is_closed:
        state = next((each for each in night_state.tables_of(before) if each.table == table), None)
        losses = snapshot.seating.losses_of(state.seated if state else [])
        at_table = replace(at_table, state=state, losses=losses)
    # A personal page has its own link to the previous round, which was probably at another table.
    at_table = replace(at_table, round_before=None) if is_personal else at_table
    shown = button_pads.pad_for(recorder, at_table)
    return {
        "is_host": recorder.is_host,
        "is_personal": is_personal,
        "key": recorder.key_for(table),
        "pad": shown,
        "questions": [] if shown else button_pads.questions(recorder, at_table.waiting),
        "round_before": at_table.round_before,
    }


def standings(request: HttpRequest, snapshot: NightSnapshot, table: Table | None) -> dict[str, Any]:
    """Template context for tonight's standings, which are shortened on a large night."""
    rows = snapshot.results.standings
    here = snapshot.seating.seated_at.get(table.pk, ()) if table else ()
    shown = rows if "everyone" in request.GET else abridged(rows, here)
    return {"rows": shown, "is_abridged": len(shown) < len(rows)}


def abridged(rows: list[Standing[Player]], of_interest: Collection[int]) -> list[Standing[Player]]:
    """On a large night, only the leaders and the players with these ids."""
    if len(rows) <= MAX_ROWS_IN_FULL:
        return rows
    return rows[:LEADERS] + [row for row in rows[LEADERS:] if row.who.id in of_interest]
