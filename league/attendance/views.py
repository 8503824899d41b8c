from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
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
from league.nights import services as nights
from league.players import services as players
from league.players.views import tell_of_known_names
from league.rounds import services as rounds


@login_required
def people(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    return (
        _comings_and_goings(request, night) if night.current_round() else _who_came(request, night)
    )


@login_required
@require_POST
def merge_table(request: HttpRequest, slug: str, pk: int, number: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    taken = attendance.merge_table(table=get_object_or_404(night.tables, number=number))
    _tell_where(request, taken)
    return redirect(night)


def _who_came(request: HttpRequest, night: Night) -> HttpResponse:
    form = WhoCameForm(request.POST or None, night=night)
    if form.is_valid():
        with refusals_shown_on(form):
            with transaction.atomic():
                came = _ticked_and_typed(request, night, form.cleaned_data)
                attendance.tick(night=night, players=came)
                nights.update(night=night, most_tables=form.cleaned_data["most_tables"])
            return _after_ticking(request, night)
    return night_page(request, "attendance/who_came.html", night, form=form)


def _after_ticking(request: HttpRequest, night: Night) -> HttpResponse:
    slug = night.league.slug
    match request.POST.get("then"):
        case "wishes":
            return redirect("wishes", slug, night.pk)
        case "by-hand":
            return redirect("by-hand", slug, night.pk, rounds.propose_in_order(night=night).pk)
        case "save":
            return redirect(night)
    rounds.propose(night=night)
    return redirect("seating", slug, night.pk)


def _comings_and_goings(request: HttpRequest, night: Night) -> HttpResponse:
    sent = {request.POST.get("form"): request.POST}
    arrival = ArrivalForm(sent.get("arrive"), night=night, prefix="arrive")
    departure = DepartureForm(sent.get("leave"), night=night, prefix="leave")
    if arrival.is_valid():
        with refusals_shown_on(arrival), rounds.keeping_a_proposal(night), transaction.atomic():
            came = _ticked_and_typed(request, night, arrival.cleaned_data)
            table = arrival.cleaned_data["table"]
            _tell_where(request, attendance.arrive(night=night, players=came, table=table))
            return redirect(night)
    if departure.is_valid():
        with refusals_shown_on(departure), rounds.keeping_a_proposal(night):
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
    for seat in taken:
        if seat.table:
            messages.success(request, f"{seat.player} joins table {seat.table.number}.")
        else:
            messages.info(
                request, f"No table has a place now, so {seat.player} joins the next round."
            )
