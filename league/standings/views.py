from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from league.access.pages import league_page
from league.access.visitors import league_to_see
from league.models import Night, Report
from league.news import topics
from league.news.parts import Part
from league.news.tickets import Urgency
from league.standings import profiles
from league.standings.rating import chance_among_three_average_players
from league.standings.selection import Selection


@require_safe
def table(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_see(request, slug)
    filters = Selection.of(request, league)
    versions = topics.versions([topics.in_league(league.pk)])
    board = filters.board()
    example = board.row_of(filters.player) or next(iter(board.rows), None)
    upcoming = league.nights.filter(status=Night.Status.PLANNED, date__gte=league.tonight())
    unanswered = league.nights.filter(pk__in=Report.objects.waiting().values("table__night"))
    return league_page(
        request,
        "standings/standings.html",
        league,
        part=Part("standings", versions, Urgency.CALM, rests=1),
        filters=filters,
        seasons=list(league.seasons.all()),
        board=board,
        standings=filters.in_order(board.rows),
        example=example,
        example_tables=example and board.chronicle.deals_by_table_size(example.who.pk),
        chart=lambda: board.chart(including=filters.player),
        open_night=league.nights.filter(status=Night.Status.OPEN).first(),
        next_night=upcoming.last(),
        unanswered=unanswered,
        is_decided=bool(filters.season)
        and all(each.season() != filters.season for each in unanswered),
        has_players=bool(board.rows) or league.players.exists(),
    )


@require_safe
def luck(request: HttpRequest, slug: str) -> HttpResponse:
    """The only page that fits the rating, so no other ever waits for it."""
    league = league_to_see(request, slug)
    filters = Selection.of(request, league)
    board = filters.board()
    ratings = board.ratings
    rows = sorted(board.rows, key=lambda row: round(ratings.of(row.who.pk).value, 6))
    compared = board.row_of(filters.player) or next(iter(rows), None)
    lines: list[dict[str, Any]] = []
    for row in rows:
        assert compared
        rating = ratings.of(row.who.pk)
        low, chance, high = map(
            chance_among_three_average_players, (rating.low, rating.value, rating.high)
        )
        gap = None if row is compared else ratings.gap(row.who.pk, compared.who.pk)
        lines.append(
            {"row": row, "rating": rating, "low": low, "chance": chance, "high": high, "gap": gap}
        )
    return league_page(
        request,
        "standings/luck.html",
        league,
        filters=filters,
        seasons=league.seasons.all(),
        board=board,
        lines=lines,
        compared=compared,
        widest=max([0.5, *(line["high"] for line in lines)]),
    )


@require_safe
def player(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = league_to_see(request, slug)
    who = get_object_or_404(league.players, pk=pk)
    if who.person != who:
        return redirect(who.person)
    filters = Selection.of(request, league)
    board, profile = filters.board(), profiles.of(who, filters.season)
    people = league.players.in_bulk()
    newest_first = sorted(
        profile.by_night.items(), key=lambda item: str(item[0][0] or ""), reverse=True
    )
    return league_page(
        request,
        "standings/player.html",
        league,
        player=who,
        filters=filters,
        seasons=league.seasons.all(),
        board=board,
        row=board.row_of(who),
        page=Paginator(newest_first, 25).get_page(request.GET.get("page")),
        by_table_size=sorted(profile.by_table_size.items()),
        others=[
            {
                "who": people[other],
                "together": together,
                "their_losses": profile.their_losses[other],
                "before": profile.just_before.get(other),
                "after": profile.just_after.get(other),
            }
            for other, together in sorted(profile.beside.items(), key=lambda item: -item[1].deals)
        ],
        seats_known=bool(profile.just_before),
    )
