from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import pgettext
from django.views.decorators.http import require_safe

from games.coach import engine_semaphore
from games.coach.lab import comparing
from games.coach.lab.forms import FIRST, SECOND, LabForm
from league.accounts.access import permissions
from league.accounts.access.rendering import visitor_context
from league.common.house_rule_labels import RULES, as_sentences
from league.common.i18n import say


@require_safe
@engine_semaphore.rate_limited
def page(request: HttpRequest, slug: str) -> HttpResponse:
    league = permissions.league_to_see(request, slug)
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
    return render(request, "games/coach/lab/lab.html", visitor_context(request, league) | context)
