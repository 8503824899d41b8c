from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from league.accounts.access.permissions import league_to_see, me
from league.accounts.access.rendering import league_page
from league.common.responses import chosen
from league.models import Report
from league.nights import selectors
from league.realtime import topics
from league.realtime.parts import Part
from league.realtime.subscriptions import Priority
from league.sharing import links, share_cards
from league.standings import head_to_head, latest_night, profiles, season_finals
from league.standings.race import Race
from league.standings.ranking import BY_NAME
from league.standings.selection import Selection


def _page(request: HttpRequest, template: str, filters: Selection, **context: Any) -> HttpResponse:
    league = filters.league
    context |= {"filters": filters, "seasons": league.seasons.all(), "board": filters.board}
    return league_page(request, f"standings/{template}", league, **context)


@require_safe
def table(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_see(request, slug)
    versions = topics.versions([topics.in_league(league.pk)])
    filters = Selection.of(request, league)
    board, under_way = filters.board, list(selectors.nights_under_way(league))
    unanswered = league.nights.filter(pk__in=Report.objects.waiting().values("table__night"))
    return _page(
        request,
        "standings.html",
        filters,
        part=Part("standings", versions, Priority.CALM, rests=1),
        race=Race(filters),
        standings=filters.in_order(board.rows),
        in_full=bool(filters.sort) or "figures" in request.GET,
        recap=lambda: None if filters.day else latest_night.of(board, under_way=under_way),
        open_night=next(iter(under_way), None),
        next_night=selectors.upcoming_nights(league).first(),
        unanswered=unanswered,
        share_card=share_cards.of_standings(filters, links.to_this_page(request)),
        **_champions_context(filters),
    )


def _champions_context(filters: Selection) -> dict[str, Any]:
    if not (filters.season and filters.outcome):
        return {}
    return {
        "champions": filters.outcome.champions,
        "undecided": filters.outcome.undecided,
        "finals_night": season_finals.finals_night(filters.season),
    }


@require_safe
def how_ranked(request: HttpRequest, slug: str) -> HttpResponse:
    """The ranking, worked through with one player's numbers."""
    league = league_to_see(request, slug)
    filters = Selection.of(request, league)
    board = filters.board
    example = board.row_of(filters.player or me(request, league)) or next(iter(board.rows), None)
    return _page(
        request,
        "how_ranked.html",
        filters,
        example=example,
        example_tables=example and board.history.deals_by_table_size(example.who.pk),
        chart=example and board.chart(including=example.who),
    )


@require_safe
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    """Without a choice, it compares the reader with the leader, or else the top two."""
    league = league_to_see(request, slug)
    filters = Selection.of(request, league)
    rival = chosen(league.players.all(), request.GET.get("rival"))
    asked = [filters.player, rival and rival.person]
    if any(each and each.is_nameless for each in asked):
        raise Http404
    by_rank, reader = filters.board.players, me(request, league)
    usual = sorted(by_rank, key=lambda each: each != reader)
    others = (each for each in usual if each not in asked)
    first, second = (each or next(others, None) for each in asked)
    context: dict[str, Any] = {"first": first, "second": second}
    if first and second and first != second:
        pair = head_to_head.between(first, second, filters.board)
        path = links.to_this_page(request, player=first.pk, rival=second.pk)
        context |= {"pair": pair, "share_card": share_cards.of_pair(pair, filters, path)}
    players = sorted({*by_rank, *filter(None, asked)}, key=BY_NAME)
    return _page(request, "head_to_head.html", filters, players=players, **context)


@require_safe
def luck(request: HttpRequest, slug: str) -> HttpResponse:
    """The only page that computes ratings, so that no other page waits for them."""
    league = league_to_see(request, slug)
    filters = Selection.of(request, league)
    # Ratings use all of a season's deals, even if its standings count only the best nights.
    board = filters.board
    lines: list[dict[str, Any]] = [
        {"who": row.who, "played": board.played(row.who), "rating": board.ratings[row.who.pk]}
        for row in board.rows
    ]
    lines.sort(key=lambda line: round(line["rating"].chance, 4))
    who = filters.player or me(request, league)
    own = next((line for line in lines if line["who"] == who), next(iter(lines), None))
    for line in lines:
        line["is_apart"] = own and not line["rating"].overlaps(own["rating"])
    return _page(
        request,
        "luck.html",
        filters,
        lines=lines,
        own=own,
        judgement=own and board.luck_of(own["who"]),
        absent=filters.player if own and filters.player and own["who"] != who else None,
        widest=max([0.5, *(line["rating"].high for line in lines)]),
    )


@require_safe
def player(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    league = league_to_see(request, slug)
    who = get_object_or_404(league.players, pk=pk, is_nameless=False)
    if who.person != who:
        return redirect(f"{who.person.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?"))
    filters = Selection.of(request, league)
    board, profile = filters.board, profiles.Profile(who, filters.deals())
    people, reader = league.players.in_bulk(), me(request, league)
    row, race = board.row_of(who), Race(filters)
    nights = sorted(profile.by_night.items(), key=lambda item: str(item[0][0] or ""), reverse=True)
    return _page(
        request,
        "player.html",
        filters,
        player=who,
        row=row,
        behind_the_leader=row and race.behind_the_leader(row),
        behind_the_cut=row and race.behind_the_cut(row),
        is_finalist=who in race.finalists,
        ranked=board.ranked_players,
        page=Paginator(nights, 25).get_page(request.GET.get("page")),
        by_table_size=sorted(profile.by_table_size.items()),
        others=[
            {
                "who": people[other],
                "together": together,
                "their_losses": profile.their_losses[other],
                "before": profile.just_before.get(other),
                "after": profile.just_after.get(other),
            }
            for other, together in sorted(
                profile.beside.items(),
                # Whoever is looking comes first, and then those they have met most.
                key=lambda item: (people[item[0]] != reader, -item[1].deals, item[0]),
            )
            if not people[other].is_nameless
        ],
        seats_known=bool(profile.just_before),
        share_card=share_cards.of_player(who, filters, links.to_this_page(request)),
    )
