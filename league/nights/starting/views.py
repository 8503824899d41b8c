from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from league.accounts.access.permissions import league_to_run, night_to_run
from league.accounts.access.rendering import league_page
from league.common.i18n import say
from league.common.responses import refusals_shown_on
from league.models import League, Night
from league.nights import dates
from league.nights.attendance.views import comings_and_goings, flash_new_seats
from league.nights.replies import services as replies
from league.nights.rounds import planning
from league.nights.rounds import services as rounds
from league.nights.starting import services as starting
from league.nights.starting.forms import WhoCameForm
from league.players.views import flash_known_names


@login_required
def start(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    night = starting.night_for_tonight(league)
    if night and request.method != "POST":
        if night.is_online:
            return redirect("online-night", night.pk)
        return redirect(night) if night.current_round() else redirect("people", slug, night.pk)
    return _who_came(request, league, None)


@login_required
def people(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    # "Who is here?" may be sent from a page that was opened before the night started.
    is_list_of_everyone = request.method == "POST" and "form" not in request.POST
    if night.current_round() and not is_list_of_everyone:
        return comings_and_goings(request, night)
    return _who_came(request, night.league, night)


def _who_came(request: HttpRequest, league: League, night: Night | None) -> HttpResponse:
    form = WhoCameForm(request.POST or None, league=league, night=night)
    if form.is_valid():
        with refusals_shown_on(form):
            return _next_step(request, _save(request, form, league, night))
    # An online night starts from its lobby, with those who have arrived there.
    is_tonight = night is None or (night.date <= league.tonight() and not night.is_online)
    context = {
        "night": night,
        "form": form,
        "is_tonight": is_tonight,
        "date_will_move": night and is_tonight and dates.starting_would_move(night),
        "finalists": night and replies.finalists(night),
    }
    return league_page(request, "nights/starting/who_came.html", league, **context)


def _save(request: HttpRequest, form: WhoCameForm, league: League, night: Night | None) -> Night:
    data = form.cleaned_data
    saved = starting.save_who_came(
        league=league,
        night=night,
        ticked=data["players"],
        names=data["names"],
        as_guests=data["as_guests"],
        most_tables=data["most_tables"] if "most_tables" in form.changed_data else ...,
        remote=data.get("remote"),
        must_be_enough=request.POST.get("then") not in ("save", "set-up", "wishes"),
    )
    flash_known_names(request, saved.added)
    flash_new_seats(request, saved.seats)
    return saved.night


def _next_step(request: HttpRequest, night: Night) -> HttpResponse:
    """Do what the pressed button asks. A seating that is already planned is kept."""
    slug, planned = night.league.slug, planning.rounds_to_come(night).first()
    match "save" if night.current_round() else request.POST.get("then"):
        case "play":
            return redirect_to_play(request, night, closed=starting.begin(night=night))
        case "save":
            return redirect(night)
        case "set-up":
            return redirect("edit-night", slug, night.pk)
        case "wishes":
            return redirect("wishes", slug, night.pk)
        case "by-hand":
            round = planned or rounds.propose_in_order(night=night)
            return redirect("by-hand", slug, night.pk, round.pk)
    if not planned:
        rounds.propose(night=night)
    return redirect("seating", slug, night.pk)


def redirect_to_play(request: HttpRequest, night: Night, closed: list[Night]) -> HttpResponse:
    """After `starting.begin`: go to the buttons, or to the proposed seating if none has started."""
    for each in closed:
        messages.info(request, say("{night} was still open, and is now closed.", night=each))
    if night.current_round():
        return redirect(night)
    return redirect("seating", night.league.slug, night.pk)
