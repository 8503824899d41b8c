"""What the coach adds to other features' pages. Their code need not know of it."""

from typing import Any

from django import template
from django.template import Context

from games.coach import accuracy, choices, puzzle_views
from games.models.solo import Owner
from league.common.house_rule_labels import RULES
from league.models import League

register = template.Library()
register.filter("shown_chance", choices.shown_chance)


@register.inclusion_tag("games/coach/_accuracy.html", takes_context=True)
def accuracy_of(context: Context, owner: Owner, *, is_own: bool = False) -> dict[str, Any]:
    """Only on someone's own page does the coach say whether they are improving."""
    days = accuracy.days_of(owner)
    shows_trend = is_own or (days and context.get("me") == owner)
    return {
        "trend": shows_trend and accuracy.trend_of(owner),
        "days": days,
        "total": days and accuracy.total(days),
        "plot": len(days) > 1 and accuracy.plot_of(days),
    }


@register.inclusion_tag("games/coach/_puzzle_card.html", takes_context=True)
def daily_puzzle(context: Context) -> dict[str, Any]:
    return puzzle_views.home_card(context["request"])


@register.inclusion_tag("games/coach/lab/_what_if.html")
def what_if(league: League) -> dict[str, Any]:
    """Links to the lab, for the page of a league's rules."""
    ours = league.rules.to_dict()
    return {
        "league": league,
        "changes": [
            (name, value, words)
            for name, rule in reversed(RULES.items())
            for value, words in rule.values.items()
            # The other direction is the same game in a mirror.
            if value != ours[name] and name != "direction"
        ],
    }
