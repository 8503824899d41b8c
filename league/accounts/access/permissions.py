"""Who may see and who may run a league. To anyone else, a private league does not exist."""

from uuid import NAMESPACE_OID, UUID, uuid4, uuid5

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.utils.crypto import constant_time_compare

from league.accounts.access import share_tokens
from league.common.responses import organiser
from league.models import Account, League, Night, Player

# What a session keeps, each by the league's id.
_VIEWER_TOKENS, _PERSONAL_TOKENS, _PICKED = "viewer_tokens", "personal_tokens", "picked_players"
_PASSES = "passes"


def host_of(request: HttpRequest, league: League) -> Account | None:
    """The visitor's account, if it runs this league."""
    user = request.user
    if isinstance(user, Account) and League.objects.run_by(user).filter(pk=league.pk).exists():
        return user
    return None


def admit_viewer(request: HttpRequest, league: League) -> None:
    # Keeping the token, not the league, means that replacing the link shuts this visitor out.
    _keep(request, _VIEWER_TOKENS, league.pk, league.viewer_token)


def admit_player(request: HttpRequest, player: Player) -> None:
    """A personal link shows the league, as the viewers' does."""
    _keep(request, _PERSONAL_TOKENS, player.league_id, player.token)
    _keep(request, _PICKED, player.league_id, None)


def pick(request: HttpRequest, league: League, player: Player | None) -> None:
    """Saying “this is me” grants nothing."""
    _keep(request, _PICKED, league.pk, player and player.pk)


def link_holder(request: HttpRequest, league: League) -> Player | None:
    """The entry whose personal link this browser last opened, while that link works."""
    token = request.session.get(_PERSONAL_TOKENS, {}).get(str(league.pk))
    return league.players.filter(token=token).first() if token else None


def belongs_to_a_league(request: HttpRequest) -> bool:
    tokens = list(request.session.get(_PERSONAL_TOKENS, {}).values())
    players = Player.objects.filter(token__in=tokens, league__is_hidden=False)
    return request.user.is_authenticated or players.exists()


def me(request: HttpRequest, league: League) -> Player | None:
    """Whom to highlight."""
    picked = request.session.get(_PICKED, {}).get(str(league.pk))
    player = league.players.filter(pk=picked).first() if picked else link_holder(request, league)
    return player and player.person


def _keep(request: HttpRequest, kind: str, league: int, value: object) -> None:
    kept = request.session.get(kind, {})
    if kept.get(str(league)) != value:
        request.session[kind] = kept | {str(league): value}


def holds_viewer_link(request: HttpRequest, league: League) -> bool:
    return league.viewer_token in request.session.get(_VIEWER_TOKENS, {}).values()


def visible_leagues(request: HttpRequest) -> QuerySet[League]:
    tokens = request.session.get(_VIEWER_TOKENS, {}).values()
    visible = Q(is_public=True) | Q(viewer_token__in=list(tokens))
    if personal := list(request.session.get(_PERSONAL_TOKENS, {}).values()):
        visible |= Q(pk__in=Player.objects.filter(token__in=personal).values("league"))
    if passed := request.session.get(_PASSES, {}).values():
        visible |= Q(pk__in=list(map(share_tokens.league_opened_by, passed)))
    if isinstance(request.user, Account):
        visible |= Q(pk__in=League.objects.run_by(request.user).values("pk"))
    return League.objects.filter(visible)


def league_to_see(request: HttpRequest, slug: str) -> League:
    if forwarded := request.GET.get(share_tokens.PARAMETER):
        _admit_by(request, forwarded, slug)
    return get_object_or_404(visible_leagues(request), slug=slug)


def _admit_by(request: HttpRequest, forwarded: str, slug: str) -> None:
    league = get_object_or_404(League, slug=slug)
    if constant_time_compare(forwarded, league.viewer_token):
        admit_viewer(request, league)
    elif share_tokens.league_opened_by(forwarded) == league.pk:
        _keep(request, _PASSES, league.pk, forwarded)


def pass_to_forward(request: HttpRequest, league: League, *, is_host: bool) -> str | None:
    """None for someone who has only a table's link, and so may not see the league."""
    if league.is_public:
        return ""
    if is_host or holds_viewer_link(request, league):
        return league.viewer_token
    if holder := link_holder(request, league):
        return share_tokens.of_player(holder)
    received = request.session.get(_PASSES, {}).get(str(league.pk), "")
    return received if share_tokens.league_opened_by(received) else None


def league_to_run(request: HttpRequest, slug: str) -> League:
    return get_object_or_404(League.objects.run_by(organiser(request)), slug=slug)


def night_to_see(request: HttpRequest, slug: str, pk: int) -> Night:
    return get_object_or_404(league_to_see(request, slug).nights, pk=pk)


def night_to_run(request: HttpRequest, slug: str, pk: int) -> Night:
    return get_object_or_404(league_to_run(request, slug).nights, pk=pk)


def player_to_run(request: HttpRequest, slug: str, pk: int) -> Player:
    return get_object_or_404(league_to_run(request, slug).players.people(), pk=pk)


def player_with_link(token: str) -> Player:
    """The entry that a personal link was made for. It may since have been merged into another."""
    players = Player.objects.filter(league__is_hidden=False).select_related("league", "merge")
    return get_object_or_404(players, token=token)


def phone_of(request: HttpRequest) -> UUID:
    """Tells one browser's taps from another's. It says nothing of who is holding it.

    Any browser that can tap has a CSRF cookie. A session would cost each phone's page a query.
    """
    secret = request.META.get("CSRF_COOKIE")
    return uuid5(NAMESPACE_OID, secret) if secret else uuid4()
