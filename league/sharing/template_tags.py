"""Share cards on other features' pages: make one, then `share` or `preview` it."""

import json
from typing import Any

from django import template
from django.template import Context

from league.models import Night, Player, Season
from league.sharing import links, share_cards
from league.sharing.share_cards import Rows, ShareCard
from league.standings import services as standings
from league.standings.who_won import Outcome

register = template.Library()


@register.simple_tag
def night_share_card(night: Night, rows: Rows, outcome: Outcome | None) -> ShareCard:
    return share_cards.of_night(night, rows, outcome)


@register.simple_tag(takes_context=True)
def standings_share_card(context: Context) -> ShareCard:
    path = links.to_this_page(context["request"])
    return share_cards.of_standings(context["filters"], context["board"], path)


@register.simple_tag
def season_share_card(season: Season) -> ShareCard:
    return share_cards.of_season(season, standings.leaderboard(season.league, season=season))


@register.simple_tag(takes_context=True)
def player_share_card(context: Context, player: Player) -> ShareCard:
    path = links.to_this_page(context["request"])
    return share_cards.of_player(player, context["filters"], context["board"], path)


@register.inclusion_tag("league/sharing/_preview.html")
def preview(share_card: ShareCard) -> dict[str, Any]:
    return {"title": share_card.heading, "description": share_card.headline}


@register.inclusion_tag("league/sharing/_share.html", takes_context=True)
def share(context: Context, share_card: ShareCard, *, is_main: bool = False) -> dict[str, Any]:
    request, is_host = context["request"], context["is_host"]
    link = links.to_forward(request, share_card.league, share_card.path, is_host=is_host)
    return {
        "message": f"{share_card.message}\n\n{link}".strip(),
        "picture": json.dumps(_to_draw(share_card), ensure_ascii=False),
        "description": f"{share_card.heading}. {share_card.headline}",
        "is_main": is_main,
    }


def _to_draw(share_card: ShareCard) -> dict[str, Any]:
    """As `picture.js` takes it."""
    return {
        "league": str(share_card.league),
        "subject": share_card.subject,
        "heroes": list(map(_face, share_card.heroes)),
        "honour": share_card.honour,
        "names": share_card.names,
        "rows": [
            {"rank": row.rank, "face": _face(row.who), "name": str(row.who), "result": result}
            for row, result in share_card.rows
        ],
        "rest": share_card.the_rest,
        "overStories": share_card.over_the_stories,
        "stories": [
            {"emoji": story.emoji, "title": story.title, "text": story.text}
            for story in share_card.stories
        ],
    }


def _face(player: Player) -> dict[str, Any]:
    return {"hue": player.hue, "initials": player.initials, "photo": player.photo_url}
