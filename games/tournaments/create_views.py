from contextlib import suppress

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from games.bots import trials
from games.models import Schedule, Tournament
from games.tournaments import progress
from games.tournaments import services as tournaments
from games.tournaments.forms import TournamentForm
from games.tournaments.plans import Plan
from games.tournaments.schedules import services as schedules
from league.accounts.access.permissions import visible_leagues
from league.common.errors import Refusal
from league.common.responses import organiser, refusals_shown_on
from league.models import Account


@login_required
def new(request: HttpRequest) -> HttpResponse:
    form = TournamentForm(
        request.POST or None,
        organiser=organiser(request),
        leagues=visible_leagues(request),
        challenger=request.GET.get("challenger", ""),
    )
    plan = None
    if not form.is_bound:
        with suppress(Refusal):
            plan = form.first_plan()
    elif form.is_valid():
        with refusals_shown_on(form):
            plan = form.plan()
            if "estimate" not in request.POST:
                return redirect(_start(plan, form, organiser(request)))
    template = "_estimate.html" if "HX-Request" in request.headers else "new_tournament.html"
    context = {
        "form": form,
        "estimate": plan and progress.estimate(plan),
        "warnings": plan and trials.warnings_about(plan.bots),
    }
    return render(request, f"games/tournaments/{template}", context)


def _start(plan: Plan, form: TournamentForm, creator: Account) -> Tournament | Schedule:
    if repeat := form.cleaned_data["repeat"]:
        return schedules.create(plan, repeat=repeat, at=form.start(), creator=creator)
    return tournaments.create(plan, at=form.start(), creator=creator)
