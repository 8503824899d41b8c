"""A player's own page, which their personal link opens on whatever matters now."""

from http import HTTPStatus
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from league import diary
from league.access import visitors
from league.access.pages import league_page, visitor_of
from league.common.errors import Refusal
from league.common.responses import chosen
from league.common.words import say
from league.live import table_page
from league.live.snapshots import Moment
from league.models import Night, Player, Season
from league.news import topics
from league.news.parts import Part, asked_for
from league.news.tickets import Urgency
from league.personal.whereabouts import Whereabouts, night_of
from league.players import links
from league.replies import services as replies
from league.standings import services as standings
from league.standings import title


def _holder(token: str) -> Player:
    """The entry that the link was made for, which may since have been merged."""
    players = Player.objects.filter(league__is_hidden=False).select_related("league", "merge")
    return get_object_or_404(players, token=token)


@require_safe
@never_cache
def page(request: HttpRequest, token: str) -> HttpResponse:
    try:
        holder = _holder(token)
    except Http404:
        return render(request, "league/personal/link_gone.html", status=HTTPStatus.NOT_FOUND)
    league, player = holder.league, holder.person
    if not asked_for(request):
        visitors.admit_player(request, holder)
    context = visitor_of(request, league) | {"me": player, "link_holder": holder}
    # Read first, so that a night which starts this very moment is not missed.
    any_change = topics.versions([topics.in_league(league.pk)])
    night = night_of(player)
    if night:
        context |= _at_the_night(request, player, night)
    else:
        context["part"] = Part("me", any_change, rests=1)
    if not (night and context["where"].is_there):
        context |= _between_nights(player)
    return render(request, "league/personal/page.html", context)


def _at_the_night(request: HttpRequest, player: Player, night: Night) -> dict[str, Any]:
    """Its busy parts are fetched from the table's page, whose work the table's phones share."""
    moment = Moment(league=night.league_id, night=night.pk)
    where = Whereabouts.of(player, moment.places)
    table, source = where.table, ""
    context: dict[str, Any] = {"night": moment.night, "where": where, "table": table}
    context |= {"places": moment.places, "hall": moment.tonight, "moment": moment}
    if table:
        source = f"{table.get_absolute_url()}?{table_page.PERSONAL}"
        moment = moment.with_tables([table.pk])
        context |= table_page.pad(request, moment, table, is_personal=True)
        context["pad_part"] = Part("pad", moment.of_table(table), source=source)
    if where.is_there:
        context |= table_page.standings(request, moment, table)
        source *= "everyone" not in request.GET
        context["tonight_part"] = Part(
            "tonight", moment.of_results, Urgency.CALM, rests=1, source=source
        )
    return context | {"part": Part("me", moment.of_places)}


def _between_nights(player: Player) -> dict[str, Any]:
    league = player.league
    season, next_night = diary.season_now(league), diary.to_come(league).first()
    board = standings.board(league, season=season)
    context: dict[str, Any] = {
        "season": season,
        "row": board.row_of(player),
        "ranked": sum(row.rank is not None for row in board.rows),
        "is_above_the_cut": season and player in _finalists(season),
        "champions": title.champions(season) if season else [],
        "next_night": next_night,
    }
    closed = league.nights.filter(status=Night.Status.CLOSED, is_online=False)
    last_night = closed.filter(deals__is_void=False).first()
    if last_night:
        moment = Moment(league=league.pk, night=last_night.pk)
        context |= {"last_night": last_night, "outcome": moment.tonight.outcome}
        context["last_standings"] = moment.tonight.standings
        context["is_unsettled"] = bool(moment.tonight.waiting)
        context["has_just_ended"] = not last_night.is_past
    if next_night:
        given = replies.given(next_night)
        context["party"] = [(each, given.get(each)) for each in _party(player)]
        context["coming"] = replies.who_is_coming(next_night)
    return context


def _finalists(season: Season) -> list[Player]:
    night = title.finals_night(season)
    return replies.expected(night) if night else title.above_the_cut(season)


def _party(player: Player) -> list[Player]:
    return [each for each in (player, *links.dependants(player)) if not each.is_retired]


@require_POST
def reply(request: HttpRequest, token: str) -> HttpResponse:
    holder = _holder(token)
    night = chosen(holder.league.nights.all(), request.POST.get("night"))
    party = {str(each.pk): each for each in _party(holder.person)}
    player = party.get(request.POST.get("player", ""))
    if not (night and player and request.POST.get("coming") in ("yes", "no")):
        raise Refusal(
            say("That changed after you opened the page, so nothing was done. Look again.")
        )
    replies.reply(night=night, player=player, is_coming=request.POST["coming"] == "yes")
    return redirect(f"{holder.personal_link()}#reply-{player.pk}")


def pick(request: HttpRequest, slug: str) -> HttpResponse:
    league = visitors.league_to_see(request, slug)
    if request.method != "POST":
        return league_page(request, "personal/pick.html", league, players=league.players.active())
    player = chosen(league.players.people(), request.POST.get("player"))
    visitors.pick(request, league, player)
    if player:
        messages.success(request, say("Hello, {name}. This phone will point you out.", name=player))
    season = diary.season_now(league)
    return redirect(season or league)
