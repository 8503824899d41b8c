"""The pages of a competition that anyone may read."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from engine.external import limits
from games.bots import sources
from games.competitions import chart, exports, pages, rounds, standings, withdrawals
from games.models import Competition
from games.tournaments import progress, secrecy
from games.tournaments.statistics.analysis import axis_for
from league.common.house_rule_labels import RULES
from league.common.responses import download
from league.common.spreadsheets import CONTENT_TYPES

_REPLAYS_A_ROUND = 6


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    joined = Count("entrants", filter=Q(entrants__account__isnull=False))
    competitions = Competition.objects.annotate(joined=joined).order_by("-pk")
    page = Paginator(competitions, 30).get_page(request.GET.get("page"))
    context = {"page": page, "zone": pages.readers_zone()}
    return render(request, "games/competitions/competitions.html", context)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    competition = get_object_or_404(Competition, pk=pk)
    context = pages.context_for(request, competition)
    rows, par = standings.of(competition), 1 / competition.table_size
    playing, rules = rounds.under_way(competition), competition.rules.to_dict()
    history = standings.history(competition, most_rounds=chart.MOST_ROUNDS)
    large_field = rounds.large_field(competition.table_size)
    context |= {
        "rows": [row for row in rows if row.deals],
        "unplaced": [row for row in rows if not row.deals],
        "login_url": reverse("competition-login", args=[pk]),
        "par": par,
        "axis": axis_for((row.interval for row in rows if row.interval), par),
        "playing": playing,
        "progress": playing and progress.of(playing),
        "stopped_round": rounds.stopped(competition),
        "chart": chart.draw(history, reader=context["me"]),
        "house_rules": [(rule.label, rule.values[rules[name]]) for name, rule in RULES.items()],
        "limits": limits,
        "most_kilobytes": sources.MAX_BYTES // 1000,
        "withdrawals": withdrawals,
        "large_field": large_field,
        "finalists": rounds.finalists(entries=large_field, table_size=competition.table_size),
    }
    if competition.finished_at:
        context |= {"podium": standings.podium(rows), "finals": _finals(request, competition)}
    return pages.render_live(request, "competition", context)


def _finals(request: HttpRequest, competition: Competition) -> list[dict[str, Any]]:
    """The last round first, each with some of its replays."""
    replays = secrecy.replays_to_list(request.user)
    return [
        {"round": each, "replays": replays.filter(tournament=each)[:_REPLAYS_A_ROUND]}
        for purpose in (rounds.DECIDER, rounds.FINAL)
        for each in rounds.of(competition, purpose).light()
    ]


@require_safe
def starter_bot(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(Competition, pk=pk)
    return download(pages.starter_bot(), name="my_bot.py", content_type="text/plain; charset=utf-8")


@require_safe
def results(request: HttpRequest, pk: int) -> HttpResponse:
    content = exports.standings_as_csv(get_object_or_404(Competition, pk=pk))
    return download(content, name=f"competition-{pk}.csv", content_type=CONTENT_TYPES["csv"])
