"""What the coach adds to other features' pages. Their code need not know of it."""

from typing import Any

from django import template

from games.coach import accuracy
from league.models import Player

register = template.Library()


@register.inclusion_tag("games/coach/_accuracy.html")
def accuracy_of(player: Player) -> dict[str, Any]:
    days = accuracy.days_of(player)
    return {
        "days": days,
        "total": days and accuracy.total(days),
        "plot": len(days) > 1 and accuracy.line_of(days),
    }
