"""Links to the lab, for the page of a league's rules."""

from typing import Any

from django import template

from league.common.house_rule_labels import RULES
from league.models import League

register = template.Library()


@register.inclusion_tag("games/coach/lab/_what_if.html")
def what_if(league: League) -> dict[str, Any]:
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
