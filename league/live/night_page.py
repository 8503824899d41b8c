"""A night's live page. The host also gets the buttons of up to two tables, or a tile for each."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from engine.rules import MIN_PLAYERS
from league.accounts.access.permissions import device_of, night_to_see, phone_of
from league.accounts.access.recording_rights import Recorder
from league.accounts.access.rendering import visitor_context
from league.common.responses import organiser
from league.live import button_pads, table_tiles
from league.live.snapshots import NightSnapshot
from league.models import Player, Table
from league.nights.knockout import stages
from league.nights.night_state import CurrentSeating
from league.nights.paper import printing
from league.nights.replies import services as replies
from league.nights.rounds import planning
from league.realtime.parts import Part, requested_part
from league.realtime.subscriptions import Priority
from league.seating import suggest_tables


@require_safe
@never_cache
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night, wanted = night_to_see(request, slug, pk), requested_part(request)
    context = visitor_context(request, night.league)
    is_host, snapshot = context["is_host"], NightSnapshot(league=night.league_id, night=pk)
    has_pads = is_host and wanted != "tonight" and not snapshot.seating.is_hall
    tables = [each.table.pk for each in snapshot.seating.tables] if has_pads else []
    wants_one_pad = wanted.startswith("pad-")
    if wants_one_pad:
        # Look among all tables, since one may be requested just as it goes out of use.
        tables = [each for each in snapshot.tables if is_host and wanted == f"pad-{each}"]
    if tables:
        snapshot = snapshot.with_tables(tables)
    night = snapshot.night
    context |= snapshot.context() | {"pads": _pads(request, snapshot, tables)}
    if wants_one_pad:
        return render(request, "league/live/_night_pads.html", context)

    context |= _results_context(request, snapshot, is_host=is_host)
    if wanted == "tonight":
        return render(request, "league/live/_night_tonight.html", context)

    if night.has_online_play and (device := device_of(request, night.league)):
        context["own_online_table"] = _online_table_of(device.person, snapshot.seating)
    if not snapshot.seating.round and not night.is_closed:
        context["coming"] = replies.who_is_coming(night)
    priority = Priority.FIRST if is_host else Priority.CALM
    context["night_part"] = Part(
        "night", snapshot.seating_versions, priority, subscribes_to=snapshot.versions
    )
    return render(request, "league/live/night.html", context)


def _online_table_of(player: Player, seating: CurrentSeating) -> Table | None:
    sitting = seating.seating_of(player)
    is_online = sitting and seating.round and seating.round.is_online_at(sitting.table)
    return sitting.table if sitting and is_online else None


def _pads(
    request: HttpRequest, snapshot: NightSnapshot, table_ids: list[int]
) -> list[tuple[Part, button_pads.Pad]]:
    return [
        (Part(f"pad-{table.pk}", snapshot.of_table(table), subscribes_to=()), pad)
        for table in (snapshot.tables[pk] for pk in table_ids)
        if (pad := button_pads.pad_for(_host_recorder(request), snapshot.at(table)))
    ]


def _host_recorder(request: HttpRequest) -> Recorder:
    return Recorder(phone_of(request), host=organiser(request))


def _results_context(
    request: HttpRequest, snapshot: NightSnapshot, *, is_host: bool
) -> dict[str, Any]:
    night, results = snapshot.night, snapshot.results
    context = {
        "tonight_part": Part("tonight", snapshot.results_versions, subscribes_to=(), rests=1),
        "rows": results.standings,
    }
    if not is_host:
        return context
    in_use = set() if night.is_closed else {each.table for each in snapshot.seating.tables}
    asking = dict.fromkeys(each.table for each in results.waiting if each.table in in_use)
    elsewhere = [report for report in results.waiting if report.table not in in_use]
    has_tiles = in_use and snapshot.seating.is_hall
    return context | {
        "questions": button_pads.questions(_host_recorder(request), elsewhere),
        "asking": asking,
        "tiles": table_tiles.tiles(results.tables, asking) if has_tiles else [],
        "wrong_sheets": printing.wrong(night),
        "conflict": stages.elimination_conflict(night),
        "has_proposal": night.planned_rounds().exists() and planning.rounds_to_come(night).exists(),
        "no_next_round": planning.why_no_next_round(night),
        "split_into": _split_into(snapshot.seating),
    }


def _split_into(seating: CurrentSeating) -> int | None:
    """How many tables to suggest when the only table has grown large enough to split."""
    player_count = sum(len(each.seated) for each in seating.tables) + len(seating.sitting_out)
    night = seating.night
    if night.is_knockout or night.has_online_play:
        return None
    if not seating.is_one_table or player_count < 2 * MIN_PLAYERS:
        return None
    return max(suggest_tables(player_count), 2)
