from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from league.access.pages import night_page
from league.access.visitors import night_to_run
from league.attendance import services as attendance
from league.attendance.forms import ArrivalForm, DepartureForm, WhoCameForm
from league.common.names import in_words
from league.common.responses import refusals_shown_on
from league.models import Night, Player, Seat
from league.nights import planning, seats
from league.nights import services as nights
from league.nights.changing import changing
from league.players import services as players
from league.players.views import tell_of_known_names
from league.rounds import services as rounds


@login_required
def people(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    # "Who is here?" may be sent from a page that was opened before the night started.
    is_list_of_everyone = request.method == "POST" and "form" not in request.POST
    if night.current_round() and not is_list_of_everyone:
        return _comings_and_goings(request, night)
    return _who_came(request, night)


@login_required
@require_POST
def merge_table(request: HttpRequest, slug: str, pk: int, number: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    _tell_where(
        request, attendance.merge_table(table=get_object_or_404(night.tables, number=number))
    )
    return redirect(night)


def _who_came(request: HttpRequest, night: Night) -> HttpResponse:
    form = WhoCameForm(request.POST or None, night=night)
    if form.is_valid():
        with refusals_shown_on(form):
            set_up = replace(nights.SetUp.of(night), most_tables=form.cleaned_data["most_tables"])
            with changing(night):
                nights.update(night=night, set_up=set_up)
                came = _ticked_and_typed(request, night, form.cleaned_data)
                taken = attendance.tick(night=night, players=came)
            _tell_where(request, taken)
            return _after_ticking(request, night)
    return night_page(request, "attendance/who_came.html", night, form=form)


def _after_ticking(request: HttpRequest, night: Night) -> HttpResponse:
    """A seating that is already planned has followed the ticks, and is kept."""
    slug, planned = night.league.slug, planning.rounds_to_come(night).first()
    match "save" if night.current_round() else request.POST.get("then"):
        case "save":
            return redirect(night)
        case "wishes":
            return redirect("wishes", slug, night.pk)
        case "by-hand":
            round = planned or rounds.propose_in_order(night=night)
            return redirect("by-hand", slug, night.pk, round.pk)
    if not planned:
        rounds.propose(night=night)
    return redirect("seating", slug, night.pk)


def _comings_and_goings(request: HttpRequest, night: Night) -> HttpResponse:
    sent = {request.POST.get("form"): request.POST}
    arrival = ArrivalForm(sent.get("arrive"), night=night)
    departure = DepartureForm(sent.get("leave"), night=night)
    if arrival.is_valid():
        with refusals_shown_on(arrival):
            with changing(night):
                came = _ticked_and_typed(request, night, arrival.cleaned_data)
                table = arrival.cleaned_data["table"]
                taken = attendance.arrive(night=night, players=came, table=table)
            _tell_where(request, taken)
            return redirect(night)
    if departure.is_valid():
        with refusals_shown_on(departure):
            going = list(departure.cleaned_data["players"])
            attendance.leave(night=night, players=going)
            messages.success(request, f"Goodbye, {in_words(going)}. Their results stay.")
            return redirect(night)
    return night_page(
        request, "attendance/comings_and_goings.html", night, arrival=arrival, departure=departure
    )


def _ticked_and_typed(request: HttpRequest, night: Night, data: dict[str, Any]) -> list[Player]:
    added = players.add(league=night.league, names=data["names"], as_guests=data["as_guests"])
    tell_of_known_names(request, added)
    return [*data.get("players", []), *added.everyone]


def _tell_where(request: HttpRequest, taken: Sequence[Seat]) -> None:
    if not taken:
        return
    for seat in taken:
        if seat.table:
            messages.success(request, f"{seat.player} joins table {seat.table.number}.")
        else:
            messages.info(
                request, f"No table has a place now, so {seat.player} joins the next round."
            )
    round = taken[0].round
    for wish in seats.unmet(seats.read(round), round.night.wishes.all()):
        if any(seat.player_id in wish.subject.players for seat in taken):
            messages.warning(request, f"This wish does not hold now: {wish}.")
