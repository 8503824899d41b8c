from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe

from league.accounts.access.permissions import league_to_see, visible_leagues
from league.accounts.access.rendering import league_page
from league.demo import cousins
from league.leagues.services import DEMO_CLUB_SLUG, DEMO_COUSINS_SLUG, DEMO_SLUG
from league.models import League
from league.nights import selectors


@require_safe
def tour(request: HttpRequest, slug: str) -> HttpResponse:
    """The demo's tour. It shows links that would be secret in any other league."""
    league = league_to_see(request, slug)
    if not league.is_demo:
        raise Http404
    demos = {each.slug: _tour_links(each) for each in visible_leagues(request).filter(is_demo=True)}
    family, club, online = map(demos.get, (DEMO_SLUG, DEMO_CLUB_SLUG, DEMO_COUSINS_SLUG))
    return league_page(request, "demo/tour.html", league, family=family, club=club, cousins=online)


@require_POST
def join_online_night(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_see(request, slug)
    if not (league.is_demo and slug == DEMO_COUSINS_SLUG):
        raise Http404
    return redirect(cousins.join(league).personal_link())


def _tour_links(league: League) -> dict[str, Any]:
    night = selectors.nights_under_way(league).first()
    players = league.players.active()
    absent = players.exclude(pk__in=night.present()) if night else players
    return {
        "league": league,
        "night": night,
        "playing": night and night.present().last(),
        "at_home": absent.filter(dependants__isnull=False).first() or absent.first(),
        "finals": league.nights.filter(finals_of__isnull=False).first(),
        "season": selectors.current_season(league),
    }
