"""Letting others in: the viewers' link, the calendar feed and invitations to organise."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from league.access.pages import league_page
from league.access.visitors import admit_viewer, league_to_run, league_to_see
from league.accounts import services as accounts
from league.leagues import calendar
from league.leagues import services as leagues
from league.models import League


@require_safe
def enter_as_viewer(request: HttpRequest, token: str) -> HttpResponse:
    league = get_object_or_404(League, viewer_token=token)
    admit_viewer(request, league)
    return redirect(league)


@require_safe
def calendar_feed(request: HttpRequest, slug: str = "", token: str = "") -> HttpResponse:
    """Calendar apps keep no cookies, so a private league's feed has the token in its address."""
    league = (
        get_object_or_404(League, viewer_token=token) if token else league_to_see(request, slug)
    )
    return HttpResponse(calendar.feed(league), content_type="text/calendar; charset=utf-8")


@login_required
@require_safe
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    invitations = accounts.open_invitations().filter(league=league)
    return league_page(request, "leagues/sharing.html", league, invitations=invitations)


@login_required
@require_POST
def replace_viewer_link(request: HttpRequest, slug: str) -> HttpResponse:
    leagues.replace_viewer_link(league=league_to_run(request, slug))
    messages.success(request, "There is a new link. The old one, and its calendar, no longer work.")
    return redirect("sharing", slug)


@login_required
@require_POST
def invite(request: HttpRequest, slug: str) -> HttpResponse:
    accounts.invite(league=league_to_run(request, slug))
    messages.success(request, "The invitation is ready, under Organisers. Send its link.")
    return redirect("sharing", slug)


@login_required
@require_POST
def withdraw_invitation(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league_to_run(request, slug).invitations.filter(pk=pk).delete()
    return redirect("sharing", slug)


@login_required
@require_POST
def remove_organiser(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = league_to_run(request, slug)
    account = get_object_or_404(league.organisers, pk=pk)
    accounts.remove_organiser(league=league, account=account)
    messages.success(request, f"{account} no longer organises {league}.")
    return redirect("home") if account == request.user else redirect("sharing", slug)
