from typing import Any

from django.http import HttpRequest

from league.accounts.access.rendering import visitor_context
from league.models import League
from league.nights import selectors


def league_summary(request: HttpRequest, league: League) -> dict[str, Any]:
    """What the home page shows of a league."""
    return visitor_context(request, league) | {
        "standings": (selectors.current_season(league) or league).get_absolute_url(),
        "open_night": selectors.nights_under_way(league).first(),
        "next_night": selectors.upcoming_nights(league).first(),
    }
