from contextlib import suppress
from operator import attrgetter
from typing import TypeVar

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.bots import trials
from games.models import Contest, Schedule, Tournament
from games.tournaments import progress, secrecy, services
from games.tournaments.forms import TournamentForm
from games.tournaments.plans import Plan
from games.tournaments.results import Results
from games.tournaments.schedules import services as schedules
from league.accounts.access.permissions import visible_leagues
from league.common.errors import Refusal
from league.common.responses import confirm, download, organiser, refusals_shown_on
from league.common.spreadsheets import CONTENT_TYPES
from league.models import Account
from league.realtime.parts import requested_part

AnyContest = TypeVar("AnyContest", bound=Contest)

_CHANGES = {"pause": services.pause, "resume": services.resume, "retry": services.retry}


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    listed = Tournament.objects.for_listing()
    waiting, repeating = listed.upcoming(), Schedule.objects.order_by("-pk")
    context = {
        "upcoming": sorted(
            [*waiting, *repeating.filter(is_paused=False)], key=attrgetter("due_at")
        ),
        "paused": repeating.filter(is_paused=True),
        "page": Paginator(listed.exclude(pk__in=waiting), 30).get_page(request.GET.get("page")),
    }
    return render(request, "games/tournaments/tournaments.html", context)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    form = TournamentForm(
        request.POST or None,
        organiser=organiser(request),
        leagues=visible_leagues(request),
        challenger=request.GET.get("challenger", ""),
    )
    plan, is_preview = None, "HX-Request" in request.headers
    if not form.is_bound:
        with suppress(Refusal):
            plan = form.first_plan()
    elif form.is_valid():
        with refusals_shown_on(form):
            plan = form.plan()
            if not is_preview and "estimate" not in request.POST:
                return redirect(_start(plan, form, organiser(request)))
    template = "_estimate.html" if is_preview else "new_tournament.html"
    context = {
        "form": form,
        "estimate": plan and progress.estimate(plan),
        "warnings": plan and trials.warnings_about(plan.bots),
    }
    return render(request, f"games/tournaments/{template}", context)


def _start(plan: Plan, form: TournamentForm, creator: Account) -> Tournament | Schedule:
    if repeat := form.cleaned_data["repeat"]:
        return schedules.create(plan, repeat=repeat, at=form.start(), creator=creator)
    return services.create(plan, at=form.start(), creator=creator)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    part = progress.live_part()
    tournament = get_object_or_404(Tournament, pk=pk)
    context = {
        "tournament": tournament,
        "part": part,
        "progress": progress.of(tournament),
        "results": Results(tournament),
        "seed": secrecy.public_seed(tournament),
        "may_see_cards": secrecy.may_see_cards(request.user, tournament),
        "replays": secrecy.replays_to_list(request.user).filter(tournament=pk),
        "may_run": services.may_run(request.user, tournament),
        "can_play_on": services.able_to_play_on(tournament),
    }
    template = "_progress" if requested_part(request) else "tournament"
    return render(request, f"games/tournaments/{template}.html", context)


@require_safe
def export(request: HttpRequest, pk: int) -> HttpResponse:
    content = Results(get_object_or_404(Tournament, pk=pk)).as_csv()
    return download(content, name=f"tournament-{pk}.csv", content_type=CONTENT_TYPES["csv"])


@login_required
@require_POST
def change(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    tournament = contest_to_run(request, Tournament, pk)
    _CHANGES[action](tournament)
    return redirect(tournament)


@login_required
@require_POST
def run_again(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk)
    without = "without_withdrawn" in request.POST
    return redirect(
        services.run_again(tournament, creator=organiser(request), without_withdrawn=without)
    )


@login_required
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = contest_to_run(request, Tournament, pk)
    if request.method == "POST":
        services.cancel(tournament)
        return redirect(tournament)
    return confirm(
        request,
        question=f"Cancel {tournament}?",
        warning="It stops for good. Its results so far stay.",
        action="Cancel the tournament",
        back=tournament.get_absolute_url(),
    )


@login_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = contest_to_run(request, Tournament, pk)
    if request.method == "POST":
        services.delete(tournament)
        messages.success(request, "The tournament is deleted.")
        return redirect("tournaments")
    return confirm(
        request,
        question=f"Delete {tournament}?",
        warning="It stops, and its results are gone for good.",
        action="Delete the tournament",
        back=tournament.get_absolute_url(),
    )


def contest_to_run(request: HttpRequest, kind: type[AnyContest], pk: int) -> AnyContest:
    contest = get_object_or_404(kind, pk=pk)
    if not services.may_run(request.user, contest):
        raise PermissionDenied
    return contest
