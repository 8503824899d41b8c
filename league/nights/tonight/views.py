from dataclasses import replace

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from league.accounts.access.permissions import league_to_run, night_to_run
from league.accounts.access.rendering import league_page
from league.common.i18n import say
from league.common.responses import organiser, refusals_shown_on
from league.leagues import new_league as new_leagues
from league.models import League, Night
from league.nights import dates
from league.nights import services as nights
from league.nights.attendance import services as attendance
from league.nights.attendance.views import comings_and_goings, tell_where, ticked_and_typed
from league.nights.changing import changing
from league.nights.replies import services as replies
from league.nights.rounds import planning
from league.nights.rounds import services as rounds
from league.nights.tonight import services as tonight
from league.nights.tonight.forms import NewLeagueForm, WhoCameForm


@login_required
def new_league(request: HttpRequest) -> HttpResponse:
    form = NewLeagueForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            started = new_leagues.start(
                organiser=organiser(request),
                settings=form.settings(),
                names=form.cleaned_data["names"],
                plays_now=request.POST.get("then") == "play",
                form_id=form.cleaned_data["form_id"],
                previous=request.session.get("new_league"),
            )
            request.session["new_league"] = started.submission
            if started.is_repeat:
                repeat = say("You had already started this league. Any changes are saved to it.")
                messages.info(request, repeat)
            if started.night:
                return _to_the_tables(request, started.night)
            return redirect("players", started.league.slug)
    return render(request, "league/leagues/new_league.html", {"form": form})


@login_required
def start(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    night = tonight.night_for_tonight(league)
    if night and request.method != "POST":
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
            return _after_ticking(request, _tick(request, form, league, night))
    is_tonight = night is None or night.date <= league.tonight()
    context = {
        "is_tonight": is_tonight,
        "date_will_move": night and is_tonight and dates.starting_would_move(night),
        "finalists": night and replies.finalists(night),
    }
    return league_page(
        request, "nights/tonight/who_came.html", league, night=night, form=form, **context
    )


def _tick(request: HttpRequest, form: WhoCameForm, league: League, night: Night | None) -> Night:
    set_up = night and nights.SetUp.of(night)
    with changing(night or league):
        came = ticked_and_typed(request, league, form.cleaned_data)
        if request.POST.get("then") not in ("save", "set-up", "wishes"):
            tonight.require_enough(came)
        if night:
            tell_where(request, attendance.tick(night=night, players=came))
        night = night or tonight.gather(league=league, players=came)
        if "most_tables" in form.changed_data:
            set_up = set_up or nights.SetUp.of(night)
            tables = form.cleaned_data["most_tables"]
            nights.update(night=night, set_up=replace(set_up, most_tables=tables))
    return night


def _after_ticking(request: HttpRequest, night: Night) -> HttpResponse:
    """A seating that is already planned has followed the ticks, and is kept."""
    slug, planned = night.league.slug, planning.rounds_to_come(night).first()
    match "save" if night.current_round() else request.POST.get("then"):
        case "play":
            tonight.begin(night=night)
            return _to_the_tables(request, night)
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


def _to_the_tables(request: HttpRequest, night: Night) -> HttpResponse:
    for closed in tonight.close_those_left_open(league=night.league, before=night):
        messages.info(request, say("{night} was still open, and is now closed.", night=closed))
    if night.current_round():
        return redirect(night)
    return redirect("seating", night.league.slug, night.pk)
