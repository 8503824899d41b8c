"""A night's live page. Its host also has the buttons of a table or two, or a hall's tiles."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from engine.rules import MIN_PLAYERS
from league.access.pages import visitor_of
from league.access.recorders import Recorder
from league.access.visitors import night_to_see, phone_of
from league.common.responses import organiser
from league.live import glance, pads
from league.live.snapshots import AtTable, Moment
from league.news.parts import Part, asked_for
from league.news.tickets import Urgency
from league.nights import planning
from league.nights.hall import Places
from league.nights.knockout import stages
from league.paper import printing
from league.replies import services as replies
from league.seating import suggest_tables


@require_safe
@never_cache
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night, wanted = night_to_see(request, slug, pk), asked_for(request)
    context = visitor_of(request, night.league)
    is_host, moment = context["is_host"], Moment(league=night.league_id, night=pk)
    has_pads = is_host and wanted != "tonight" and not moment.places.is_hall
    tables = [each.table.pk for each in moment.places.tables] if has_pads else []
    if wanted.startswith("pad-"):
        # It may be asked for just as its table goes out of use.
        tables = [each for each in moment.tables if is_host and wanted == f"pad-{each}"]
    if tables:
        moment = moment.with_tables(tables)
    night = moment.night
    context |= {"league": night.league, "night": night}
    context |= {"places": moment.places, "hall": moment.tonight, "moment": moment}
    asked = [moment.tables[each] for each in tables]

    if wanted.startswith("pad-"):
        context["pads"] = _pads(request, moment, list(map(moment.at, asked)))
        return render(request, "league/live/_night_pads.html", context)

    context |= _tonight(request, moment, is_host=is_host)
    if wanted == "tonight":
        return render(request, "league/live/_night_tonight.html", context)

    context["pads"] = _pads(request, moment, list(map(moment.at, asked)))
    if not moment.places.round and not night.is_closed:
        context["coming"] = replies.who_is_coming(night)
    urgency = Urgency.FIRST if is_host else Urgency.CALM
    context["night_part"] = Part("night", moment.of_places, urgency, hears=moment.versions)
    return render(request, "league/live/night.html", context)


def _pads(request: HttpRequest, moment: Moment, tables: list[AtTable]) -> list[Any]:
    return [
        (Part(f"pad-{at.table.pk}", moment.of_table(at.table), hears=()), pad)
        for at in tables
        if (pad := pads.pad_for(_host(request), at))
    ]


def _host(request: HttpRequest) -> Recorder:
    return Recorder(phone_of(request), host=organiser(request))


def _tonight(request: HttpRequest, moment: Moment, *, is_host: bool) -> dict[str, Any]:
    night, tonight = moment.night, moment.tonight
    context = {
        "tonight_part": Part("tonight", moment.of_results, hears=(), rests=1),
        "rows": tonight.standings,
    }
    if not is_host:
        return context
    in_use = set() if night.is_closed else {each.table for each in moment.places.tables}
    asking = dict.fromkeys(each.table for each in tonight.waiting if each.table in in_use)
    elsewhere = [report for report in tonight.waiting if report.table not in in_use]
    has_tiles = in_use and moment.places.is_hall
    return context | {
        "questions": pads.questions(_host(request), elsewhere),
        "asking": asking,
        "tiles": glance.tiles(tonight.tables, asking) if has_tiles else [],
        "wrong_sheets": printing.wrong(night),
        "doubt": stages.doubt(night),
        "has_proposal": night.planned_rounds().exists() and planning.rounds_to_come(night).exists(),
        "no_next_round": planning.why_no_next_round(night),
        "split_into": _split_into(moment.places),
    }


def _split_into(places: Places) -> int | None:
    """How many tables to offer one that has grown."""
    crowd = sum(len(each.seated) for each in places.tables) + len(places.sitting_out)
    can_split = places.is_one_table and crowd >= 2 * MIN_PLAYERS
    return max(suggest_tables(crowd), 2) if can_split and not places.night.is_knockout else None
