from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from league.access.visitors import league_to_run, league_to_see
from league.common.responses import download
from league.common.spreadsheets import CONTENT_TYPES
from league.models import League
from league.sheets import exports
from league.standings.selection import Selection


@require_safe
def export_table(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    league = league_to_see(request, slug)
    filters = Selection.of(request, league)
    rows = filters.in_order(filters.board().rows)
    return _download(league, "standings", kind, exports.standings(rows, kind))


@login_required
@require_safe
def export_deals(request: HttpRequest, slug: str, kind: str) -> HttpResponse:
    league = league_to_run(request, slug)
    return _download(league, "deals", kind, exports.deals(league, kind))


def _download(league: League, what: str, kind: str, content: bytes) -> HttpResponse:
    return download(content, name=f"{league.slug}-{what}.{kind}", content_type=CONTENT_TYPES[kind])
