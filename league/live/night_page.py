"""A night's live page. Its host also has every table's buttons."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.access.visitors import host_of, night_to_see
from league.live import pads
from league.live.snapshots import AtTable, Moment
from league.live.summary import summary
from league.news.parts import Part, asked_for
from league.news.tickets import Urgency
from league.nights import planning
from league.nights.knockout import stages


@require_safe
@never_cache
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night, wanted = night_to_see(request, slug, pk), asked_for(request)
    is_host = host_of(request, night.league) is not None
    has_pads = is_host and wanted != "tonight"
    tables = list(night.tables.values_list("pk", flat=True)) if has_pads else []
    moment = Moment(league=night.league_id, night=pk, tables=tables)
    night = moment.night
    context: dict[str, Any] = {"league": night.league, "night": night, "is_host": is_host}
    context |= {"places": moment.places, "hall": moment.tonight, "moment": moment}

    if wanted.startswith("pad-"):
        asked = [moment.tables[each] for each in tables if wanted == f"pad-{each}"]
        context["pads"] = _pads(request, moment, list(map(moment.at, asked)))
        return render(request, "league/live/_night_pads.html", context)

    context |= _tonight(request, moment, is_host=is_host)
    if wanted == "tonight":
        return render(request, "league/live/_night_tonight.html", context)

    if is_host:
        context["pads"] = _pads(request, moment, moment.at_every_table())
    if not night.is_past:
        urgency = Urgency.FIRST if is_host else Urgency.CALM
        context["night_part"] = Part("night", moment.of_places, urgency, hears=moment.versions)
    return render(request, "league/live/night.html", context)


def _pads(request: HttpRequest, moment: Moment, tables: list[AtTable]) -> list[Any]:
    return [
        (Part(f"pad-{at.table.pk}", moment.of_table(at.table), hears=()), pad)
        for at in tables
        if (pad := pads.pad_for(request, at, is_host=True))
    ]


def _tonight(request: HttpRequest, moment: Moment, *, is_host: bool) -> dict[str, Any]:
    night, tonight = moment.night, moment.tonight
    context = {
        "tonight_part": ""
        if night.is_past
        else Part("tonight", moment.of_results, hears=(), rests=1),
        "rows": tonight.standings,
        "summary": tonight.is_final and summary(night, tonight.standings),
    }
    if not is_host:
        return context
    with_pads = set() if night.is_closed else {each.table for each in moment.places.tables}
    elsewhere = [report for report in tonight.waiting if report.table not in with_pads]
    return context | {
        "questions": pads.questions(request, elsewhere, is_host=True),
        "asking": dict.fromkeys(each.table for each in tonight.waiting if each.table in with_pads),
        "doubt": stages.doubt(night),
        "has_proposal": planning.rounds_to_come(night).exists(),
        "no_next_round": planning.why_no_next_round(night),
    }
