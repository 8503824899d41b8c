from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from games import desk
from games.lab import comparing
from games.lab.forms import FIRST, SECOND, LabForm
from league.access import visitors
from league.access.pages import visitor_of
from league.common.rulebook import RULES, as_sentences
from league.common.words import say


@require_safe
@desk.limited
def page(request: HttpRequest, slug: str) -> HttpResponse:
    league = visitors.league_to_see(request, slug)
    form = LabForm(request.GET.dict(), ours=league.rules)
    context: dict[str, Any] = {"form": form}
    if form.is_valid() and (first := form.rules(FIRST)) != (second := form.rules(SECOND)):
        players = form.cleaned_data["players"]
        changed = second.to_dict().items() - first.to_dict().items()
        context |= {
            "first": first,
            "changes": as_sentences(RULES[name].values[value] for name, value in sorted(changed)),
            "labels": [
                say("Our rules") if first == league.rules else pgettext("rules", "Before"),
                pgettext("rules", "Changed"),
            ],
            "players": players,
            "findings": comparing.compare(first, second, players, thulla=league.the_thulla),
            "method": comparing.method(players),
        }
    return render(request, "games/lab/lab.html", visitor_of(request, league) | context)
