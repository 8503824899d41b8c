from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from league.accounts.access.permissions import device_or_404, night_to_run
from league.accounts.access.rendering import night_page
from league.common.errors import PageIsOutdated
from league.common.responses import chosen
from league.models import Night, Player
from league.nights.replies import services as replies
from league.players import links
from league.realtime import topics
from league.realtime.parts import Part


@login_required
@never_cache
def overview(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """The host's list, where they can also answer for someone who told them in person."""
    night = night_to_run(request, slug, pk)
    if request.method == "POST":
        _save_reply(request, night, chosen(night.league.players.all(), request.POST.get("player")))
        return redirect("replies", slug, pk)
    versions = topics.versions([topics.whole_league(night.league_id), topics.whole_night(pk)])
    coming, latest = replies.who_is_coming(night), replies.latest(night)
    listed = {*coming.yes, *coming.silent, *coming.no}
    others = [player for player in night.league.players.active() if player not in listed]
    groups = {
        name: [(player, latest.get(player)) for player in players]
        for name, players in (coming._asdict() | {"others": others}).items()
    }
    part = Part("replies", versions, rests=1)
    return night_page(request, "nights/replies/overview.html", night, part=part, **groups)


@require_POST
def own_reply(request: HttpRequest, slug: str) -> HttpResponse:
    """A player answers for themselves, or for someone for whom they may reply."""
    device = device_or_404(request, slug)
    night = chosen(device.player.league.nights.all(), request.POST.get("night"))
    if night is None:
        raise PageIsOutdated
    party = {str(each.pk): each for each in links.replies_for(device.person)}
    _save_reply(request, night, party.get(request.POST.get("player", "")))
    return redirect(f"{reverse('my-page', args=[slug])}#night-{night.pk}")


def _save_reply(request: HttpRequest, night: Night, player: Player | None) -> None:
    answer = request.POST.get("coming")
    if player is None or answer not in ("yes", "no"):
        raise PageIsOutdated
    replies.reply(night=night, player=player.person, is_coming=answer == "yes")
