from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.accounts.access.permissions import league_to_see
from league.common.responses import download
from league.sharing import html_export


@require_safe
@never_cache
def download_html_export(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_see(request, slug)
    name = f"{league.slug}-{league.tonight()}.html"
    return download(html_export.html_of(league), name=name, content_type="text/html; charset=utf-8")
