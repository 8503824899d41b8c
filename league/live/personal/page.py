"""A player's own page. It shows their table during a night, and their standing between nights."""

from datetime import datetime, time, timedelta
from math import ceil
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.accounts.access import permissions
from league.accounts.access.recording_rights import Recorder
from league.accounts.access.rendering import visitor_context
from league.common import public_address
from league.joining.views import signed_out
from league.live import table_page
from league.live.personal import other_tables
from league.live.personal.current_seat import PlayerLocation, latest_night, night_of
from league.live.snapshots import NightSnapshot
from league.models import League, Night, Player, Season
from league.models.leagues import SMALL_HOURS
from league.nights import selectors
from league.nights.online import selectors as online
from league.nights.replies import coming_nights
from league.nights.replies import services as replies
from league.players.time_zones import services as time_zones
from league.realtime import topics
from league.realtime.parts import Part
from league.realtime.subscriptions import Priority
from league.results import reports
from league.standings import season_finals
from league.standings import services as standings
from league.standings.who_won import decide

_MIN_REFRESH_DELAY = timedelta(minutes=15)


@require_safe
@never_cache
def detail(request: HttpRequest, slug: str) -> HttpResponse:
    try:
        device = permissions.device_or_404(request, slug)
    except Http404:
        return signed_out(request, slug)
    league, player = device.player.league, device.person
    context = visitor_context(request, league) | {"me": player}
    context["has_public_address"] = public_address.is_elsewhere(request)
    time_zones.learn_from_reader(player=player, is_organisers_phone=context["is_host"])
    get_token(request)  # A phone is known by this cookie, which a first visit does not bring.
    recorder = Recorder(permissions.phone_of(request), device=device)
    # Read the versions before the night, so that one which starts in between is not missed.
    own_taps = reports.topic_of(recorder.phone)
    versions = topics.versions([topics.in_league(league.pk), own_taps])
    context["online_nights"] = online.nights_now(league)
    own = next(
        (each for each in context["online_nights"] if online.plays_online(each, player)), None
    )
    if own and "stay" not in request.GET:
        return redirect("online-night", own.pk)
    night = night_of(player)
    if night:
        snapshot = NightSnapshot(league=league.pk, night=night.pk)
        context |= _at_the_night(request, recorder, player, snapshot)
        watched = snapshot.seating_versions | {own_taps: versions[own_taps]}
        context["part"] = Part("me", watched, expires=_seconds_until_refresh(snapshot.night))
    else:
        context["part"] = Part("me", versions, rests=1, expires=_seconds_until_a_lobby(league))
        if latest := latest_night(league):
            snapshot = NightSnapshot(league=league.pk, night=latest.pk)
            context |= other_tables.at_other_tables(recorder, player, snapshot, None)
    if not (night and context["where"].is_there):
        context |= _between_nights(player)
    return render(request, "league/live/personal/page.html", context)


def _seconds_until_a_lobby(league: League) -> int:
    """A lobby opens with no event, so a page that is left open sets a timer."""
    coming = selectors.upcoming_nights(league).exclude(venue=Night.Venue.IN_PERSON)[:2]
    waits = ((online.lobby_opens_at(each) - timezone.now()).total_seconds() for each in coming)
    return next((ceil(each) for each in waits if 0 < each < timedelta(days=1).total_seconds()), 0)


def _seconds_until_refresh(night: Night) -> int:
    """A night that is left open ends in the morning with no event, so the page sets a timer."""
    morning = datetime.combine(night.date + timedelta(days=1), time(), night.league.zone)
    return int(max(morning + SMALL_HOURS - timezone.now(), _MIN_REFRESH_DELAY).total_seconds())


def _at_the_night(
    request: HttpRequest, recorder: Recorder, player: Player, snapshot: NightSnapshot
) -> dict[str, Any]:
    """The parts that change often are fetched from the table's page, to share its caches."""
    location = PlayerLocation.of(player, snapshot.seating)
    finishing = location.seat_before if "round" in request.GET else None
    if finishing and request.GET["round"] != str(finishing.round_id):
        finishing = None
    table = finishing.table if finishing else location.table
    source = recorder.address_of(table) if table else ""
    context = snapshot.context() | {"where": location, "table": table, "finishing": finishing}
    if table:
        snapshot = snapshot.with_tables([table.pk])
        context |= table_page.pad(request, recorder, snapshot, table)
        query = f"?round={finishing.round_id}" if finishing else ""
        context["pad_part"] = Part("pad", snapshot.of_table(table), source=source + query)
    if location.is_there:
        context |= table_page.standings(request, snapshot, table)
        if "everyone" in request.GET:
            source = ""
        context["tonight_part"] = Part(
            "tonight", snapshot.results_versions, Priority.CALM, rests=1, source=source
        )
    return context | other_tables.at_other_tables(recorder, player, snapshot, table)


def _between_nights(player: Player) -> dict[str, Any]:
    league = player.league
    season = selectors.current_season(league)
    board = standings.leaderboard(league, season=season)
    row = board.row_of(player)
    has_enough_deals = row is not None and row.deals >= board.minimum.deals
    context: dict[str, Any] = {
        "season": season,
        "row": row,
        "needs_more_nights": has_enough_deals or (season and season.least_nights),
        "ranked": board.ranked_players,
        "is_above_the_cut": season and player in _finalists(season),
        "champions": decide(season).champions if season else [],
        "coming_nights": coming_nights.of(player),
    }
    closed = league.nights.filter(status=Night.Status.CLOSED, is_for_a_room=False)
    last_night = closed.filter(deals__is_void=False).first()
    if last_night:
        snapshot = NightSnapshot(league=league.pk, night=last_night.pk)
        context |= {"last_night": last_night, "outcome": snapshot.results.outcome}
        context["last_standings"] = snapshot.results.standings
        context["is_unsettled"] = bool(snapshot.results.waiting)
        context["has_just_ended"] = _has_just_ended(last_night)
    return context


def _has_just_ended(night: Night) -> bool:
    """Whether it is tonight's, or last night's and was closed only recently."""
    is_just_closed = (
        night.closed_at and timezone.now() - night.closed_at < selectors.RECENT_ACTIVITY
    )
    yesterday = night.league.tonight() - timedelta(days=1)
    return not night.is_past or bool(is_just_closed and night.date == yesterday)


def _finalists(season: Season) -> list[Player]:
    night = season_finals.finals_night(season)
    if night and night.is_planned:
        return replies.expected(night)
    return season_finals.above_the_cut(season)
