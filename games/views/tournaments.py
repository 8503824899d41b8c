from contextlib import suppress
from operator import attrgetter
from zlib import crc32

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.forms.tournaments import TournamentForm
from games.models import Batch, Schedule, Tournament
from games.services import progress, schedules, tournaments
from games.services.plans import Plan
from games.services.results import Results
from games.views.access import contest_to_run
from league.access.visitors import visible_leagues
from league.common.errors import Refusal
from league.common.responses import (
    confirm,
    download,
    is_poll,
    organiser,
    refusals_shown_on,
    unchanged,
)
from league.common.spreadsheets import CONTENT_TYPES

_CHANGES = {"pause": tournaments.pause, "resume": tournaments.resume, "retry": tournaments.retry}


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    listed = Tournament.objects.for_listing()
    waiting = listed.upcoming()
    context = {
        "upcoming": sorted([*waiting, *Schedule.objects.all()], key=attrgetter("due_at")),
        "page": Paginator(listed.exclude(pk__in=waiting), 30).get_page(request.GET.get("page")),
    }
    return render(request, "games/tournaments.html", context)


@login_required
def new(request: HttpRequest) -> HttpResponse:
    creator = organiser(request)
    form = TournamentForm(request.POST or None, organiser=creator, leagues=visible_leagues(request))
    plan = None
    if form.is_valid():
        with refusals_shown_on(form):
            plan = form.plan()
            if "estimate" not in request.POST:
                at, repeat = form.start(), form.cleaned_data["repeat"]
                return redirect(schedules.start(plan, at=at, repeat=repeat, creator=creator))
    elif not form.is_bound:
        if challenger := request.GET.get("challenger"):
            form.initial.update(format="gauntlet", challenger=challenger, bot_names=["steady"])
            form.initial.update(stop_early=True, deals=10_000)
        with suppress(Refusal):
            names = [*filter(None, [challenger]), *form["bot_names"].value()]
            shown = {name: form[name].value() for name in ("format", "table_size", "deals")}
            plan = Plan.of_names(names, **shown)
    template = "_estimate.html" if "HX-Request" in request.headers else "new_tournament.html"
    context = {"form": form, "estimate": plan and progress.estimate(plan)}
    return render(request, f"games/{template}", context)


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk)
    so_far = progress.of(tournament)
    version = f"{tournament.status}-{so_far.played}-{crc32(so_far.obstacle.encode())}"
    if response := unchanged(request, version):
        return response
    replays = tournament.replays.select_related("loser__bot")
    context = {
        "tournament": tournament,
        "version": version,
        "progress": so_far,
        "results": Results(tournament),
        "replays": replays.defer("record", "history", "transcript", "loser__bot__source"),
        "is_first_start": not Batch.objects.filter(state=Batch.State.DONE).exists(),
        "may_run": tournaments.may_run(request.user, tournament),
    }
    template = "games/_progress.html" if is_poll(request) else "games/tournament.html"
    return render(request, template, context)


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
    return redirect(tournaments.run_again(tournament, creator=organiser(request)))


@login_required
def cancel(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = contest_to_run(request, Tournament, pk)
    if request.method == "POST":
        tournaments.cancel(tournament)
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
        tournaments.delete(tournament)
        messages.success(request, "The tournament is deleted.")
        return redirect("tournaments")
    return confirm(
        request,
        question=f"Delete {tournament}?",
        warning="It stops, and its results are gone for good.",
        action="Delete the tournament",
        back=tournament.get_absolute_url(),
    )
