from typing import Any

from django.http import HttpRequest

from league import diary
from league.access.pages import visitor_of
from league.models import League


def glimpse(request: HttpRequest, league: League) -> dict[str, Any]:
    """What the home page shows of a league."""
    return visitor_of(request, league) | {
        "standings": (diary.season_now(league) or league).get_absolute_url(),
        "open_night": diary.under_way(league).first(),
        "next_night": diary.to_come(league).first(),
    }
