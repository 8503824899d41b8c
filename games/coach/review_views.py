"""A review's page, of an online deal, a tournament's or a pasted one, and trying again from it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from http import HTTPStatus
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from engine import Record
from games.bots import permissions
from games.coach import deal_review, engine_semaphore, presenters
from games.coach.deal_review import Review
from games.coach.forms import PasteForm, lineup_in
from games.models import Participant
from games.narration import words_for
from games.rooms import access, league_status, opening, records, seat_cookie
from games.tournaments import secrecy
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.responses import number_in
from league.models import League

_PASTED = "pasted_record"
_TEMPLATE = "games/coach/review.html"


class PlayedDeal(NamedTuple):
    record: Record
    lineup: Sequence[Participant]
    # The numbers of the moves that their players did not choose.
    unchosen: frozenset[int]
    stood_in_for: Sequence[int]
    league: League | None
    league_loser: int | None


@never_cache
@engine_semaphore.rate_limited
def of_online_deal(request: HttpRequest, code: str, number: int) -> HttpResponse:
    if code != code.lower():
        return redirect("review", code.lower(), number)  # or the seat's cookie would not come along
    try:
        state, participant = access.find_seat(request, code)
    except Http404:
        return render(request, "games/rooms/gone.html", status=HTTPStatus.NOT_FOUND)
    try:
        deal, lineup, record, unchosen = records.finished(state.snapshot, number)
    except Refusal as refusal:
        context = {"title": say("No review yet"), "message": refusal}
        return render(request, "refused.html", context, status=HTTPStatus.CONFLICT)
    snapshot, room = state.snapshot, state.snapshot.room
    league_loser = snapshot.seat_lost_in_league(deal.uuid, deal.lineup)
    return of_played_deal(
        request,
        PlayedDeal(record, lineup, unchosen, deal.stood_in_for(), room.league, league_loser),
        my_seat=lineup.index(participant) if participant in lineup else None,
        room=room,
        about_the_loser=league_status.about_the_loser(snapshot, deal),
        is_awaited=snapshot.is_dealt_in(participant),
    )


def of_played_deal(
    request: HttpRequest, played: PlayedDeal, *, my_seat: int | None, **context: Any
) -> HttpResponse:
    """The review of a deal that people played, whether a room or a league holds its record."""
    if request.method == "POST":
        return try_again(request, played.record, played.lineup)
    seat = _first_seat(played.record, number_in(request.GET, "seat"), my_seat, played.league_loser)
    review = _review(played.record, seat, played.unchosen)
    return _page(
        request,
        replace(review, has_lost_in_league=seat == played.league_loser),
        played.lineup,
        played.league,
        is_mine=seat == my_seat,
        had_a_stand_in=seat in played.stood_in_for,
        **context,
    )


@engine_semaphore.rate_limited
def of_replay(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    replay = get_object_or_404(secrecy.replays_for(request.user), tournament=pk, number=number)
    record = Record.from_json(replay.record)
    if request.method == "POST":
        return try_again(request, record, lineup_in(record))
    is_author = permissions.is_author(request.user, replay.loser.bot)
    return _page_of_record(
        request, record, "games/coach/replay_review.html", replay=replay, is_author=is_author
    )


@engine_semaphore.rate_limited
def of_pasted_deal(request: HttpRequest) -> HttpResponse:
    """The record is kept in the session, so that the browser can go back to its review."""
    if _PASTED in request.session and request.method == "GET" and "seat" in request.GET:
        pasted = request.session[_PASTED]
        return _page_of_record(request, Record.from_json(pasted), _TEMPLATE, pasted=pasted)
    form = PasteForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "games/coach/paste.html", {"form": form})
    record = form.cleaned_data["record"]
    if "move" in request.POST:
        return try_again(request, record, lineup_in(record))
    request.session[_PASTED] = record.to_json()
    seat = _first_seat(record, number_in(request.POST, "seat"))
    return redirect(reverse("review-pasted", query={"seat": seat}))


def try_again(request: HttpRequest, record: Record, lineup: Sequence[Participant]) -> HttpResponse:
    access.require_may_open_room(request)
    move, who = number_in(request.POST, "move") or 0, seat_cookie.who_plays_bots(request)
    participant = opening.another_try(record=record, move=move, lineup=lineup, who=who)
    return seat_cookie.go_to_seat(request, participant)


def _first_seat(record: Record, *wanted: int | None) -> int:
    """The first of `wanted` that is a seat of this deal, or else the loser's."""
    seats = range(len(record.seats))
    return next((seat for seat in wanted if seat is not None and seat in seats), record.loser)


@lru_cache(maxsize=64)
def _review(record: Record, seat: int, unchosen: frozenset[int]) -> Review:
    with engine_semaphore.engine_slot():
        return deal_review.review(record, seat, skip=unchosen)


def _page_of_record(
    request: HttpRequest, record: Record, template: str, **context: Any
) -> HttpResponse:
    review = _review(record, _first_seat(record, number_in(request.GET, "seat")), frozenset())
    return _page(request, review, lineup_in(record), None, template, **context)


def _page(
    request: HttpRequest,
    review: Review,
    lineup: Sequence[Participant],
    league: League | None,
    template: str = _TEMPLATE,
    **context: Any,
) -> HttpResponse:
    context |= {
        "review": review,
        "lineup": lineup,
        "reviewed": lineup[review.seat],
        "key_choices": presenters.key_choices_of(review, lineup, words_for(lineup, league)),
        "plot": review.choices and presenters.plot_of(review),
    }
    return render(request, template, context)
