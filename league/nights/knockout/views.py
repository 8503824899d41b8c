from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from league.accounts.access.permissions import night_to_run
from league.common.optimistic_forms import require_unchanged_subject
from league.nights.knockout import services as knockout
from league.nights.knockout import stages


@login_required
@require_POST
def settle(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    if conflict := stages.elimination_conflict(night):
        require_unchanged_subject(request, conflict.id)
    knockout.resolve_conflict(night=night, follow_results="follow" in request.POST)
    return redirect(night)


@login_required
@require_POST
def play_off(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    knockout.play_off(night=night)
    return redirect(night)
