from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_safe

from games.forms import TournamentForm
from games.models import Tournament
from games.services import results, tournaments, workers
from league.views.access import organiser
from league.views.responses import confirm, is_poll, refusals_shown_on, unchanged


@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    page = Paginator(Tournament.objects.for_listing(), 30).get_page(request.GET.get("page"))
    return render(request, "games/tournaments.html", {"page": page})


@login_required
def new(request: HttpRequest) -> HttpResponse:
    form = TournamentForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            return redirect(tournaments.create(creator=organiser(request), **form.details()))
    return render(request, "games/new_tournament.html", {"form": form})


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk)
    played, has_worker = results.deals_played(tournament), workers.any_alive()
    version = f"{tournament.status}-{played}-{has_worker:d}"
    if response := unchanged(request, version):
        return response
    context = {
        "tournament": tournament,
        "version": version,
        "played": played,
        "percent": 100 * played // tournament.deals,
        "has_worker": has_worker,
        "standings": results.standings(tournament),
        "may_delete": tournaments.may_delete(request.user, tournament),
    }
    template = "games/_progress.html" if is_poll(request) else "games/tournament.html"
    return render(request, template, context)


@login_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(Tournament, pk=pk)
    if not tournaments.may_delete(request.user, tournament):
        raise PermissionDenied
    if request.method != "POST":
        return confirm(
            request,
            question=f"Delete {tournament}?",
            warning="It stops, and its results are gone for good.",
            action="Delete the tournament",
            back=tournament.get_absolute_url(),
        )
    tournament.delete()
    messages.success(request, "The tournament is deleted.")
    return redirect("tournaments")
