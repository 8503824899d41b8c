from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from games.models import Schedule, Tournament
from games.services import schedules, sweeping, tournaments
from league.views.responses import confirm


@require_safe
def detail(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = get_object_or_404(Schedule, pk=pk)
    started = Tournament.objects.for_listing().filter(schedule=schedule)
    context = {
        "schedule": schedule,
        "page": Paginator(started, 30).get_page(request.GET.get("page")),
        "may_run": tournaments.may_run(request.user, schedule),
        "has_clock": sweeping.is_clock_running(),
    }
    return render(request, "games/schedule.html", context)


@login_required
@require_POST
def set_paused(request: HttpRequest, pk: int, is_paused: bool) -> HttpResponse:
    schedule = _to_run(request, pk)
    schedules.set_paused(schedule, is_paused=is_paused)
    return redirect(schedule)


@login_required
def end(request: HttpRequest, pk: int) -> HttpResponse:
    schedule = _to_run(request, pk)
    if request.method == "POST":
        schedule.delete()
        messages.success(request, "It will not start again.")
        return redirect("tournaments")
    return confirm(
        request,
        question=f"Stop repeating {schedule}?",
        warning="The tournaments that it has already started stay.",
        action="Stop repeating",
        back=schedule.get_absolute_url(),
    )


def _to_run(request: HttpRequest, pk: int) -> Schedule:
    schedule = get_object_or_404(Schedule, pk=pk)
    if not tournaments.may_run(request.user, schedule):
        raise PermissionDenied
    return schedule
