"""Postcards on other features' pages: make one, then `share` or `preview` it."""

import json
from typing import Any

from django import template
from django.template import Context

from league.models import Night, Player, Season
from league.sharing import links, postcards
from league.sharing.postcards import Postcard, Rows
from league.standings import services as standings
from league.standings.outcome import Outcome

register = template.Library()


@register.simple_tag
def night_postcard(night: Night, rows: Rows, outcome: Outcome | None) -> Postcard:
    return postcards.of_night(night, rows, outcome)


@register.simple_tag(takes_context=True)
def standings_postcard(context: Context) -> Postcard:
    path = links.to_this_page(context["request"])
    return postcards.of_standings(context["filters"], context["board"], path)


@register.simple_tag
def season_postcard(season: Season) -> Postcard:
    return postcards.of_season(season, standings.board(season.league, season=season))


@register.simple_tag(takes_context=True)
def player_postcard(context: Context, player: Player) -> Postcard:
    path = links.to_this_page(context["request"])
    return postcards.of_player(player, context["filters"], context["board"], path)


@register.inclusion_tag("league/sharing/_preview.html")
def preview(postcard: Postcard) -> dict[str, Any]:
    return {"title": postcard.heading, "description": postcard.headline}


@register.inclusion_tag("league/sharing/_share.html", takes_context=True)
def share(context: Context, postcard: Postcard, *, is_main: bool = False) -> dict[str, Any]:
    request, is_host = context["request"], context["is_host"]
    link = links.to_forward(request, postcard.league, postcard.path, is_host=is_host)
    return {
        "message": f"{postcard.message}\n\n{link}".strip(),
        "picture": json.dumps(_to_draw(postcard), ensure_ascii=False),
        "description": f"{postcard.heading}. {postcard.headline}",
        "is_main": is_main,
    }


def _to_draw(postcard: Postcard) -> dict[str, Any]:
    """As `picture.js` takes it."""
    return {
        "league": str(postcard.league),
        "subject": postcard.subject,
        "heroes": list(map(_face, postcard.heroes)),
        "honour": postcard.honour,
        "names": postcard.names,
        "rows": [
            {"rank": row.rank, "face": _face(row.who), "name": str(row.who), "result": result}
            for row, result in postcard.rows
        ],
        "rest": postcard.the_rest,
        "overStories": postcard.over_the_stories,
        "stories": [
            {"emoji": story.emoji, "title": story.title, "text": story.text}
            for story in postcard.stories
        ],
    }


def _face(player: Player) -> dict[str, Any]:
    return {"hue": player.hue, "initials": player.initials, "photo": player.photo_url}
