"""What goes up in the hall: the TV, the tables' codes and the printed sheets."""

from collections.abc import Sequence
from math import ceil
from time import time
from typing import TypeVar
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from league.access.pages import night_page
from league.access.visitors import night_to_run
from league.common.responses import absolute, confirm
from league.live.snapshots import Moment
from league.models import Night
from league.news.parts import Part, asked_for
from league.news.tickets import Urgency
from league.nights import hall, planning
from league.nights import services as nights
from league.results.forms import ROWS_ON_A_SHEET

T = TypeVar("T")

SECONDS_A_SCREEN = 8
TABLES_A_SCREEN = 2
ROWS_A_SCREEN = 12
NAMES_A_SCREEN = 4


def _share(items: Sequence[T], most: int, turn: int) -> tuple[Sequence[T], str]:
    """The part of a long list whose turn it is on screen, and a label such as "2/3"."""
    screens = max(ceil(len(items) / most), 1)
    size, screen = ceil(len(items) / screens), turn % screens
    return items[screen * size : (screen + 1) * size], f"{screen + 1}/{screens}" * (screens > 1)


@require_safe
@never_cache
def tv(request: HttpRequest, token: str) -> HttpResponse:
    found = get_object_or_404(Night, tv_token=token)
    moment = Moment(league=found.league_id, night=found.pk)
    night, places, turn = moment.night, moment.places, int(time() // SECONDS_A_SCREEN)
    shown, tables_screen = _share(places.tables, TABLES_A_SCREEN, turn)
    tables = hall.states(places.round, shown) if places.round else []
    rows, rows_screen = _share(moment.tonight.standings, ROWS_A_SCREEN, turn)
    sitting_out, names_screen = _share(places.sitting_out, NAMES_A_SCREEN, turn)
    takes_turns = rows_screen or (not night.is_closed and (tables_screen or names_screen))
    until_next_turn = SECONDS_A_SCREEN - time() % SECONDS_A_SCREEN if takes_turns else 0
    part = Part("tv", moment.of_results, Urgency.FIRST, rests=0.5, expires=until_next_turn)
    context = {
        "league": night.league,
        "night": night,
        "hall": moment.tonight,
        "part": part if takes_turns or not night.is_past else "",
        "tables": tables,
        "tables_screen": tables_screen,
        "sitting_out": sitting_out,
        "rows": rows,
        "rows_screen": rows_screen,
    }
    return render(
        request, "league/live/_tv.html" if asked_for(request) else "league/live/tv.html", context
    )


@login_required
@require_safe
def links(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    in_use = night.tables.filter(seats__isnull=False).distinct()
    host = urlsplit(absolute(request, "/")).hostname
    is_loopback = host in ("localhost", "127.0.0.1", "::1")
    return night_page(
        request, "live/links.html", night, tables=in_use, only_this_machine=is_loopback
    )


@login_required
@require_POST
def show_codes(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    nights.show_codes(night=night_to_run(request, slug, pk), shown="show" in request.POST)
    return redirect("links", slug, pk)


@login_required
def replace_link(
    request: HttpRequest, slug: str, pk: int, number: int | None = None
) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    table = None if number is None else get_object_or_404(night.tables, number=number)
    if request.method != "POST":
        return confirm(
            request,
            question=f"Replace the link of table {number}?" if table else "Replace the TV’s link?",
            warning="The old link stops working at once, and so do any codes printed for it.",
            action="Replace the link",
            back=reverse("links", args=[slug, pk]),
        )
    if table:
        nights.replace_table_link(table=table)
    else:
        nights.replace_tv_link(night=night)
    messages.success(request, "There is a new link. The old one no longer works.")
    return redirect("links", slug, pk)


@login_required
@require_safe
def sheets(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    current = night.current_round()
    to_come = filter(None, [current, *planning.rounds_to_come(night)])
    tables = [state for round in to_come for state in hall.tables_of(round)]
    return night_page(
        request, "live/sheets.html", night, tables=tables, rows=range(1, ROWS_ON_A_SHEET + 1)
    )
