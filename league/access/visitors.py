"""Who may see and who may run a league. To anyone else, a private league does not exist."""

from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from django.conf import settings
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from league.common.responses import organiser
from league.models import Account, League, Night

_VIEWER_TOKENS = "viewer_tokens"


def host_of(request: HttpRequest, league: League) -> Account | None:
    """The visitor's account, if it runs this league."""
    user = request.user
    if isinstance(user, Account) and League.objects.run_by(user).filter(pk=league.pk).exists():
        return user
    return None


def admit_viewer(request: HttpRequest, league: League) -> None:
    # Keeping the token, not the league, means that replacing the link shuts this visitor out.
    tokens = request.session.get(_VIEWER_TOKENS, {})
    request.session[_VIEWER_TOKENS] = tokens | {str(league.pk): league.viewer_token}


def holds_viewer_link(request: HttpRequest, league: League) -> bool:
    return league.viewer_token in request.session.get(_VIEWER_TOKENS, {}).values()


def visible_leagues(request: HttpRequest) -> QuerySet[League]:
    tokens = request.session.get(_VIEWER_TOKENS, {}).values()
    visible = Q(is_public=True) | Q(viewer_token__in=list(tokens))
    if isinstance(request.user, Account):
        visible |= Q(pk__in=League.objects.run_by(request.user).values("pk"))
    return League.objects.filter(visible)


def league_to_see(request: HttpRequest, slug: str) -> League:
    return get_object_or_404(visible_leagues(request), slug=slug)


def league_to_run(request: HttpRequest, slug: str) -> League:
    return get_object_or_404(League.objects.run_by(organiser(request)), slug=slug)


def night_to_see(request: HttpRequest, slug: str, pk: int) -> Night:
    return get_object_or_404(league_to_see(request, slug).nights, pk=pk)


def night_to_run(request: HttpRequest, slug: str, pk: int) -> Night:
    return get_object_or_404(league_to_run(request, slug).nights, pk=pk)


def phone_of(request: HttpRequest) -> UUID:
    """Tells one browser's taps from another's. It says nothing of who is holding it.

    Any browser that can tap has a CSRF cookie. A session would cost each phone's page a query.
    """
    secret = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return uuid5(NAMESPACE_OID, secret) if secret else uuid4()
