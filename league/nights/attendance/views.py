from collections.abc import Sequence

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from league.accounts.access.permissions import night_to_run
from league.accounts.access.rendering import night_page
from league.common.i18n import say, say_n
from league.common.names import in_words
from league.common.responses import posted_to, refusals_shown_on
from league.models import Night, Player, Seat, Table
from league.nights.attendance import services as attendance
from league.nights.attendance.forms import ArrivalForm, DepartureForm
from league.nights.rounds import seats
from league.players.views import flash_known_names


@login_required
@require_POST
def merge_table(request: HttpRequest, slug: str, pk: int, number: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    flash_new_seats(
        request, attendance.merge_table(table=get_object_or_404(night.tables, number=number))
    )
    return redirect(night)


def comings_and_goings(request: HttpRequest, night: Night) -> HttpResponse:
    arrival = ArrivalForm(posted_to(request, "arrive"), night=night)
    departure = DepartureForm(posted_to(request, "leave"), night=night)
    if arrival.is_valid():
        with refusals_shown_on(arrival):
            added, taken = attendance.add_and_arrive(night=night, **arrival.cleaned_data)
            flash_known_names(request, added)
            flash_new_seats(request, taken)
            return redirect(night)
    if departure.is_valid():
        with refusals_shown_on(departure):
            going = list(departure.cleaned_data["players"])
            attendance.leave(night=night, players=going)
            messages.success(
                request, say("Goodbye, {names}. Their results stay.", names=in_words(going))
            )
            return redirect(night)
    return night_page(
        request,
        "nights/attendance/comings_and_goings.html",
        night,
        arrival=arrival,
        departure=departure,
    )


def flash_new_seats(request: HttpRequest, taken: Sequence[Seat]) -> None:
    """Add messages that say where latecomers sit, and which wishes that breaks."""
    if not taken:
        return
    joining: dict[Table | None, list[Player]] = {}
    for seat in taken:
        joining.setdefault(seat.table, []).append(seat.player)
    for table, people in joining.items():
        if table:
            joins = say_n(
                "{names} joins table {number}.",
                "{names} join table {number}.",
                len(people),
                names=in_words(people),
                number=table.number,
            )
            messages.success(request, joins)
        else:
            waits = say_n(
                "No table has a free chair now, so {names} joins the next round.",
                "No table has a free chair now, so {names} join the next round.",
                len(people),
                names=in_words(people),
            )
            messages.info(request, waits)
    round = taken[0].round
    for wish in seats.unmet(seats.read(round), round.night.wishes.all()):
        if any(seat.player_id in wish.subject.players for seat in taken):
            messages.warning(
                request, say("This seating wish cannot be followed now: {wish}.", wish=wish)
            )
