from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from league.accounts.access.permissions import league_to_run, player_to_run
from league.accounts.access.rendering import league_page
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.names import in_words
from league.common.responses import confirm, refusals_shown_on
from league.players import services as players
from league.players import typed_names
from league.players.forms import AddPlayersForm, PlayerForm
from league.players.merges.forms import MergeForm


def flash_known_names(request: HttpRequest, added: players.Added) -> None:
    if added.known:
        messages.info(
            request,
            say(
                "Already in the league: {names}. "
                "For a different person with the same name, add a nickname, like {name} (Junior).",
                names=in_words(added.known),
                name=added.known[0].name,
            ),
        )


@login_required
def roster(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    form = AddPlayersForm(request.POST or None, league=league)
    if form.is_valid():
        with refusals_shown_on(form):
            added = players.add_to_roster(league=league, **form.cleaned_data)
            if added.new:
                few = say("Added {names}.", names=in_words(added.new))
                many = say("Added {count} players.", count=len(added.new))
                messages.success(request, few if len(added.new) < 6 else many)
            flash_known_names(request, added)
            return redirect("players", slug)
    people = league.players.people().order_by("is_retired", "key")
    return league_page(request, "players/players.html", league, form=form, players=people)


@login_required
@require_POST
def read_names(request: HttpRequest, slug: str = "") -> HttpResponse:
    """Preview how a list of names is split, while it is being typed. Nothing is stored."""
    league = league_to_run(request, slug) if slug else None
    text = request.POST.get(request.POST.get("field", ""), "")
    try:
        context: dict[str, object] = {"reading": typed_names.read(league, text)}
    except Refusal as refusal:
        context = {"refusal": refusal}
    return render(request, "league/players/_reading.html", context)


@login_required
def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = player_to_run(request, slug, pk)
    form = PlayerForm(request.POST or None, initial=model_to_dict(player))
    if form.is_valid():
        with refusals_shown_on(form):
            players.update(player=player, details=players.PlayerDetails(**form.cleaned_data))
            messages.success(request, say("{name} is saved.", name=player))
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
def make_anonymous(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = player_to_run(request, slug, pk)
    if request.method != "POST":
        return confirm(
            request,
            question=say("Make {name} anonymous?", name=player),
            warning=say(
                "Their results stay, with a number in place of their name. "
                "Their names and photo will be deleted, and so will any unfinished imports. "
                "This cannot be undone. "
                "Older backups, files and pictures will still have the name."
            ),
            action=say("Delete their name"),
            back=reverse("edit-player", args=[slug, pk]),
        )
    players.make_anonymous(player=player)
    messages.success(request, say("They are now {name}.", name=player))
    messages.info(
        request,
        say("Earlier backups still have the name, until whoever runs this site deletes them."),
    )
    return redirect("players", slug)


@login_required
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    player = player_to_run(request, slug, pk)
    if request.method != "POST":
        return confirm(
            request,
            question=say("Remove {name} from the league?", name=player),
            warning=say(
                "They have no results. "
                "They will also be removed from planned nights and seating wishes."
            ),
            action=say("Remove them"),
            back=reverse("edit-player", args=[slug, pk]),
        )
    players.delete(player=player)
    messages.success(request, say("{name} is removed.", name=player))
    return redirect("players", slug)
