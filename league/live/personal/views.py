"""What a player can do for themselves: say whether they are coming, and say who they are."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from league.accounts.access import permissions
from league.accounts.access.rendering import league_page
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.responses import chosen
from league.nights import selectors
from league.nights.replies import services as replies
from league.players import links


@require_POST
def reply(request: HttpRequest, token: str) -> HttpResponse:
    holder = permissions.player_with_link(token)
    night = chosen(holder.league.nights.all(), request.POST.get("night"))
    party = {str(each.pk): each for each in links.replies_for(holder.person)}
    player = party.get(request.POST.get("player", ""))
    if not (night and player and request.POST.get("coming") in ("yes", "no")):
        raise Refusal(
            say("That changed after you opened the page, so nothing was done. Look again.")
        )
    replies.reply(night=night, player=player, is_coming=request.POST["coming"] == "yes")
    return redirect(f"{holder.personal_link()}#reply-{player.pk}")


def pick(request: HttpRequest, slug: str) -> HttpResponse:
    league = permissions.league_to_see(request, slug)
    if request.method != "POST":
        return league_page(
            request, "live/personal/pick.html", league, players=league.players.active()
        )
    player = chosen(league.players.people(), request.POST.get("player"))
    permissions.pick(request, league, player)
    if player:
        messages.success(request, say("Hello, {name}. This phone will point you out.", name=player))
    season = selectors.current_season(league)
    return redirect(season or league)
