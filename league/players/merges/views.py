from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from league.accounts.access.permissions import league_to_run, player_to_run
from league.common.i18n import say
from league.models import Merge
from league.players.merges import services as merges
from league.players.merges.forms import MergeForm


@login_required
@require_POST
def merge(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    source = player_to_run(request, slug, pk)
    form = MergeForm(request.POST, source=source)
    if not form.is_valid():
        messages.error(request, say("Choose the player to merge into."))
        return redirect("edit-player", slug, pk)
    made = merges.merge(source=source, target=form.cleaned_data["target"])
    messages.success(
        request,
        say("{source}’s results now belong to {target}.", source=source, target=made.target),
    )
    return redirect("edit-player", slug, made.target_id)


@login_required
@require_POST
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    made = get_object_or_404(Merge, source__league=league_to_run(request, slug), pk=pk)
    merges.undo(merge=made)
    messages.success(
        request, say("{one} and {other} are two players again.", one=made.source, other=made.target)
    )
    return redirect("players", slug)
