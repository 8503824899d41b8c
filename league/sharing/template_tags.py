"""A share card on another feature's page: its button, and its link's preview."""

import json
from typing import Any

from django import template
from django.template import Context

from league.models import Player
from league.sharing import links, share_cards
from league.sharing.share_cards import ShareCard
from league.standings import Standing, wording

register = template.Library()
register.simple_tag(share_cards.of_night, name="night_share_card")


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
        "tallies": share_card.tallies,
        "honour": share_card.honour,
        "names": share_card.names,
        "column": wording.column(share_card.rows[0].figure)._asdict() if share_card.rows else None,
        "rows": list(map(_row, share_card.rows)),
        "rest": share_card.the_rest,
        "overStories": share_card.stories_heading,
        "stories": [
            {"emoji": story.emoji, "title": story.title, "text": story.text}
            for story in share_card.stories
        ],
    }


def _row(row: Standing[Player]) -> dict[str, Any]:
    return {
        "rank": row.rank,
        "face": _face(row.who),
        "name": str(row.who),
        "result": " · ".join(filter(None, [wording.lost(row), wording.reason(row.figure)])),
        "figure": wording.value(row.figure),
        "smallPrint": wording.small_print(row.figure),
    }


def _face(player: Player) -> dict[str, Any]:
    return {"hue": player.hue, "initials": player.initials, "photo": player.photo_url}
