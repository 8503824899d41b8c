from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from league.access.pages import league_page
from league.access.visitors import league_to_run, league_to_see
from league.common.responses import chosen, confirm, organiser, refusals_shown_on
from league.leagues import services as leagues
from league.leagues.forms import LeagueForm, LeagueSettingsForm, SeasonForm
from league.models import Season


@require_safe
def rules(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_see(request, slug)
    night = chosen(league.nights.all(), request.GET.get("night"))
    return league_page(
        request, "leagues/rules.html", league, for_night=night, rules=(night or league).rules
    )


@login_required
def new(request: HttpRequest) -> HttpResponse:
    form = LeagueForm(request.POST or None, initial={"time_zone": settings.TIME_ZONE})
    if form.is_valid():
        with refusals_shown_on(form):
            league = leagues.create(organiser=organiser(request), **form.details())
            return redirect("players", league.slug)
    return render(request, "league/leagues/new_league.html", {"form": form})


@login_required
def edit(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    form = LeagueSettingsForm(
        request.POST or None, initial=model_to_dict(league), rules=league.rules
    )
    if form.is_valid():
        leagues.update(league=league, **form.details())
        messages.success(request, "Saved.")
        return redirect("league-settings", slug)
    return league_page(request, "leagues/settings.html", league, form=form)


@login_required
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    if request.method != "POST":
        return confirm(
            request,
            question=f"Delete {league}?",
            warning=f"Its players, its nights and all {league.deals.count():,} deals go for good.",
            action="Delete the league",
            back=league.get_absolute_url(),
        )
    league.delete()
    messages.success(request, f"{league} is deleted.")
    return redirect("home")


@login_required
def edit_season(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    league = league_to_run(request, slug)
    season = get_object_or_404(league.seasons, pk=pk) if pk else Season(league=league)
    form = SeasonForm(request.POST or None, initial=model_to_dict(season))
    if form.is_valid():
        with refusals_shown_on(form):
            leagues.save_season(season=season, **form.cleaned_data)
            return redirect(f"{league.get_absolute_url()}?season={season.pk}")
    return league_page(request, "leagues/season.html", league, form=form, season=season)


@login_required
@require_POST
def delete_season(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    get_object_or_404(league_to_run(request, slug).seasons, pk=pk).delete()
    messages.success(request, "The season is deleted. Its deals still count for all time.")
    return redirect("league", slug)
