"""Rendering a league's pages, which show more to its hosts."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from league.access.visitors import host_of
from league.models import League, Night


def league_page(
    request: HttpRequest, template: str, league: League, **context: Any
) -> HttpResponse:
    is_host = host_of(request, league) is not None
    return render(request, f"league/{template}", {"league": league, "is_host": is_host, **context})


def night_page(request: HttpRequest, template: str, night: Night, **context: Any) -> HttpResponse:
    return league_page(request, template, night.league, night=night, **context)
