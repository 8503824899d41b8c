"""Setting up a competition, and looking after its link and entrants."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.competitions import (
    entrants,
    entries,
    estimates,
    exports,
    pages,
    permissions,
    rounds,
    runner,
    services,
)
from games.competitions.forms import CompetitionForm
from games.models import Competition, Entrant
from league.common.responses import confirm, download, organiser, refusals_shown_on


@login_required
def new(request: HttpRequest) -> HttpResponse:
    if not permissions.may_create(request.user):
        raise PermissionDenied(
            "A competition runs its entrants’ code on this site. "
            "Ask the site’s operator to let you upload bots."
        )
    return _set_up(request, None)


@login_required
def edit(request: HttpRequest, pk: int) -> HttpResponse:
    return _set_up(request, _to_run(request, pk))


def _set_up(request: HttpRequest, competition: Competition | None) -> HttpResponse:
    form = CompetitionForm(request.POST or None, competition=competition, zone=pages.readers_zone())
    if "HX-Request" in request.headers:
        return render(request, "games/competitions/_estimate.html", {"estimate": form.estimate()})
    if form.is_valid() and "estimate" not in request.POST:
        with refusals_shown_on(form):
            if competition:
                services.edit(competition, form.competition_details())
            else:
                details = form.competition_details()
                competition = services.create(details, organiser=organiser(request))
            return redirect("manage-competition", competition.pk)
    context = {"form": form, "estimate": form.estimate(), "competition": competition}
    return render(request, "games/competitions/form.html", context)


@login_required
@require_safe
def manage(request: HttpRequest, pk: int) -> HttpResponse:
    competition = _to_run(request, pk)
    context = pages.context_for(request, competition)
    joined = sorted(competition.entrants.current(), key=lambda each: each.name.casefold())
    latest = {each.bot.entrant_id: each for each in reversed(entries.versions_of(*joined))}
    context |= {
        "entrants": [(each, latest.get(each.pk)) for each in joined],
        "estimate": estimates.of(competition),
        "stopped_round": rounds.stopped(competition),
    }
    return pages.render_live(request, "manage", context)


@login_required
@require_safe
def all_entries(request: HttpRequest, pk: int) -> HttpResponse:
    content = exports.entries_as_zip(_to_run(request, pk))
    return download(content, name=f"competition-{pk}.zip", content_type="application/zip")


@login_required
@require_POST
def open_or_close_link(request: HttpRequest, pk: int) -> HttpResponse:
    services.set_joining_open(_to_run(request, pk), is_open="open" in request.POST)
    return redirect("manage-competition", pk)


@login_required
@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    runner.retry_stopped_round(_to_run(request, pk))
    return redirect("competition", pk)


@login_required
def replace_link(request: HttpRequest, pk: int) -> HttpResponse:
    return _confirm_then(
        request,
        pk,
        partial(services.replace_joining_link, _to_run(request, pk)),
        question="Replace the joining link?",
        warning="The old link and its QR code stop working. Those who have joined stay.",
        action="Replace the link",
    )


@login_required
def close_now(request: HttpRequest, pk: int) -> HttpResponse:
    return _confirm_then(
        request,
        pk,
        partial(services.close_now, _to_run(request, pk)),
        question="Start the final now?",
        warning="Nobody can join or upload after this, and it cannot be undone.",
        action="Start the final",
    )


@login_required
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    competition = _to_run(request, pk)
    if request.method == "POST":
        services.delete(competition)
        messages.success(request, "The competition is deleted.")
        return redirect("competitions")
    return confirm(
        request,
        question=f"Delete {competition}?",
        warning="Its results, its entries and its entrants’ accounts are gone for good.",
        action="Delete the competition",
        back=reverse("manage-competition", args=[pk]),
    )


@login_required
@require_safe
def entrant(request: HttpRequest, pk: int, entrant_id: int) -> HttpResponse:
    found = _entrant(request, pk, entrant_id)
    context = pages.context_for(request, found.competition) | pages.uploads_of(request, found)
    return pages.render_live(request, "entrant", context | {"entrant": found})


@login_required
@never_cache
def reset_password(request: HttpRequest, pk: int, entrant_id: int) -> HttpResponse:
    found = _entrant(request, pk, entrant_id)
    if request.method != "POST":
        return confirm(
            request,
            question=f"Give {found} a new password?",
            warning="They are logged out, and their API token stops working. Their bot stays.",
            action="Make a new password",
            back=reverse("competition-entrant", args=[pk, entrant_id]),
        )
    # There is no redirect, because that would store the password in the session.
    context = {"entrant": found, "password": entrants.reset_password(found)}
    return render(request, "games/competitions/new_password.html", context)


@login_required
def remove_entrant(request: HttpRequest, pk: int, entrant_id: int) -> HttpResponse:
    found = _entrant(request, pk, entrant_id)
    return _confirm_then(
        request,
        pk,
        partial(entrants.remove, found),
        question=f"Remove {found}?",
        warning="They leave the leaderboard and the final, and lose their uploads. To stop them "
        "from joining again, close or replace the link too.",
        action="Remove the entrant",
    )


def _confirm_then(
    request: HttpRequest, pk: int, change: Callable[[], None], **texts: str
) -> HttpResponse:
    back = reverse("manage-competition", args=[pk])
    if request.method != "POST":
        return confirm(request, back=back, **texts)
    change()
    return redirect(back)


def _to_run(request: HttpRequest, pk: int) -> Competition:
    competition = get_object_or_404(Competition, pk=pk)
    if not permissions.may_run(request.user, competition):
        raise PermissionDenied
    return competition


def _entrant(request: HttpRequest, pk: int, entrant_id: int) -> Entrant:
    return get_object_or_404(_to_run(request, pk).entrants.current(), pk=entrant_id)
