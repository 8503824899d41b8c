from contextlib import suppress
from dataclasses import replace
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import Resolver404, resolve, reverse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from league.accounts.access import permissions
from league.accounts.access.rendering import league_page
from league.common.i18n import say
from league.common.responses import posted_to, refusals_shown_on
from league.models import League, Photo, Player, Table
from league.players import services as players
from league.players.avatars import services as avatars
from league.players.avatars.forms import OtherNameForm, PhotoForm

_AN_HOUR = 3600


@never_cache
def own(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The address names the player, so that a stale tab on a shared phone edits nobody else."""
    league = permissions.device_or_404(request, slug).player.league
    here = {each.pk: each for each in permissions.people_on_phone(request, league)}
    if pk not in here:
        raise Http404
    return _choose(request, here[pk], back=reverse("my-page", args=[slug]))


@login_required
def of_player(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = permissions.player_to_run(request, slug, pk)
    return _choose(request, player, back=reverse("edit-player", args=[slug, pk]))


def _choose(request: HttpRequest, player: Player, *, back: str) -> HttpResponse:
    posted_photo = posted_to(request, "photo")
    photo_form = PhotoForm(posted_photo, request.FILES if posted_photo else None)
    name_form = OtherNameForm(posted_to(request, "name"), initial={"other_name": player.other_name})
    if "emoji" in request.POST:
        avatars.choose_emoji(player=player, emoji=request.POST["emoji"])
        return _saved(request)
    if photo_form.is_valid():
        with refusals_shown_on(photo_form):
            avatars.choose_photo(player=player, content=photo_form.cleaned_data["photo"].read())
            return _saved(request)
    if name_form.is_valid():
        with refusals_shown_on(name_form):
            details = replace(players.PlayerDetails.of(player), **name_form.cleaned_data)
            players.update(player=player, details=details)
            return _saved(request)
    forms = {"photo_form": photo_form, "name_form": name_form}
    context = {"player": player, "back": back, "choices": avatars.EMOJI, **forms}
    return league_page(request, "players/avatars/choose.html", player.league, **context)


def _saved(request: HttpRequest) -> HttpResponse:
    messages.success(request, say("Saved."))
    return redirect(request.path)


@require_safe
@cache_control(private=True, max_age=_AN_HOUR)
def photo(request: HttpRequest, token: str) -> HttpResponse:
    photos = Photo.objects.select_related("player__league")
    found = get_object_or_404(photos, player__photo=token)
    league = found.player.league
    if not (
        permissions.may_see(request, league)
        or permissions.holds_joining_link(request, league)
        or _comes_from_table_or_tv(request, league)
    ):
        raise Http404
    return HttpResponse(bytes(found.content), content_type="image/webp")


def _comes_from_table_or_tv(request: HttpRequest, league: League) -> bool:
    """Tables' pages and the TV have no session, so their token is read from the Referer header."""
    with suppress(Resolver404, ValueError):
        if token := resolve(urlsplit(request.headers.get("Referer", "")).path).kwargs.get("token"):
            tables = Table.objects.filter(night__league=league, token=token)
            return tables.exists() or league.nights.filter(tv_token=token).exists()
    return False
