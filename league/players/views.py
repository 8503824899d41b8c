from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from league.access.pages import league_page
from league.access.visitors import league_to_run
from league.common.names import in_words, make_name
from league.common.responses import confirm, refusals_shown_on
from league.models import Merge, Player
from league.players import merging
from league.players import services as players
from league.players.forms import AddPlayersForm, MergeForm, PlayerForm


def _player(request: HttpRequest, slug: str, pk: int) -> Player:
    return get_object_or_404(league_to_run(request, slug).players.people(), pk=pk)


def tell_of_known_names(request: HttpRequest, added: players.Added) -> None:
    if added.known:
        messages.info(
            request,
            f"Already in the league: {in_words(added.known)}. "
            f"For a namesake, add a nickname, like {added.known[0].name} (Junior).",
        )


@login_required
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    form = AddPlayersForm(request.POST or None)
    if form.is_valid():
        with refusals_shown_on(form):
            added = players.add(league=league, **form.cleaned_data)
            if added.new:
                who = in_words(added.new) if len(added.new) < 6 else f"{len(added.new)} players"
                messages.success(request, f"Added {who}.")
            tell_of_known_names(request, added)
            return redirect("players", slug)
    people = league.players.people().order_by("is_retired", "key")
    return league_page(request, "players/players.html", league, form=form, players=people)


@login_required
def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = _player(request, slug, pk)
    form = PlayerForm(request.POST or None, initial=model_to_dict(player))
    if form.is_valid():
        with refusals_shown_on(form):
            details = dict(form.cleaned_data)
            name = make_name(details.pop("name"), details.pop("nickname"))
            players.update(player=player, name=name, **details)
            messages.success(request, f"{player} is saved.")
            return redirect("players", slug)
    return league_page(
        request,
        "players/edit_player.html",
        player.league,
        player=player,
        form=form,
        merge_form=MergeForm(source=player),
        can_delete=players.can_delete(player),
    )


@login_required
@require_POST
def merge(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    source = _player(request, slug, pk)
    form = MergeForm(request.POST, source=source)
    if not form.is_valid():
        messages.error(request, "Choose the player to merge into.")
        return redirect("edit-player", slug, pk)
    made = merging.merge(source=source, target=form.cleaned_data["target"])
    messages.success(request, f"{source}’s results now belong to {made.target}.")
    return redirect("edit-player", slug, made.target_id)


@login_required
@require_POST
def undo_merge(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    made = get_object_or_404(Merge, source__league=league_to_run(request, slug), pk=pk)
    merging.undo(merge=made)
    messages.success(request, f"{made.source} and {made.target} are two players again.")
    return redirect("players", slug)


@login_required
def make_anonymous(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = _player(request, slug, pk)
    if request.method != "POST":
        return confirm(
            request,
            question=f"Make {player} anonymous?",
            warning="Their results stay, under a number. Their names are forgotten for good.",
            action="Forget their name",
            back=reverse("edit-player", args=[slug, pk]),
        )
    players.make_anonymous(player=player)
    messages.success(request, f"They are now {player}.")
    return redirect("players", slug)


@login_required
@require_POST
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = _player(request, slug, pk)
    players.delete(player=player)
    messages.success(request, f"{player} is removed.")
    return redirect("players", slug)
