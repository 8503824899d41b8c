"""A night's deals: reading them and correcting them."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from league.accounts.access.permissions import host_of, league_to_run, night_to_see
from league.accounts.access.rendering import league_page, night_page
from league.common.i18n import say
from league.common.responses import organiser, posted_to, refusals_shown_on
from league.models import Change, Deal
from league.nights.knockout import stages
from league.results import corrections, log
from league.results.forms import CorrectionForm, DateForm, OrderForm, SeatsForm


def _deal(request: HttpRequest, slug: str, pk: int) -> Deal:
    return get_object_or_404(league_to_run(request, slug).deals, pk=pk)


@require_safe
def of_night(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_see(request, slug, pk)
    shown, lines = night.deals.counted(), []
    if host_of(request, night.league):
        shown = night.deals.all()
        later_changes = Change.objects.filter(deal__night=night, before__isnull=False)
        lines = log.lines(night.league, later_changes)
    shown = shown.select_related("loser", "table", "round").prefetch_related("hands__player")
    shown = shown.with_has_record()
    return night_page(
        request, "results/deals.html", night, deals=shown.in_order_of_play().reverse(), log=lines
    )


@login_required
def correct(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    deal, host = _deal(request, slug, pk), organiser(request)
    form = CorrectionForm(posted_to(request, "result"), deal=deal)
    seats_form = SeatsForm(posted_to(request, "seats"), deal=deal)
    order_form = OrderForm(posted_to(request, "order"), deal=deal)
    date_form = DateForm(posted_to(request, "date"), deal=deal)
    if form.is_valid():
        with refusals_shown_on(form):
            loser = form.cleaned_data["loser"]
            corrections.correct(deal=deal, loser=loser, players=form.players(), by=host)
            return _done(request, deal, say("The deal is corrected."))
    if seats_form.is_valid():
        with refusals_shown_on(seats_form):
            whole_round = seats_form.cleaned_data.get("whole_round", False)
            players = seats_form.players()
            corrections.correct(deal=deal, players=players, whole_round=whole_round, by=host)
            return _done(request, deal, say("The seats are corrected."))
    if order_form.is_valid():
        with refusals_shown_on(order_form):
            corrections.correct(deal=deal, away=order_form.away(), by=host)
            return _done(request, deal, say("The order is saved."))
    if date_form.is_valid():
        with refusals_shown_on(date_form):
            corrections.correct(deal=deal, by=host, **date_form.cleaned_data)
            return _done(request, deal, say("The date is corrected."))
    return league_page(
        request,
        "results/deal.html",
        deal.league,
        night=deal.night,
        deal=deal,
        form=form,
        seats_form=seats_form,
        order_form=order_form,
        date_form=date_form,
        log=log.lines(deal.league, deal.changes.all()),
    )


@login_required
@require_POST
def set_void(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    deal, is_void = _deal(request, slug, pk), "restore" not in request.POST
    corrections.correct(deal=deal, is_void=is_void, by=organiser(request))
    return _done(
        request,
        deal,
        say("The deal no longer counts.") if is_void else say("The deal counts again."),
    )


def _done(request: HttpRequest, deal: Deal, message: str) -> HttpResponse:
    messages.success(request, message)
    if deal.night is None:
        return redirect(deal.source or deal.league)
    if stages.elimination_conflict(deal.night):
        return redirect(deal.night)
    return redirect("deals", deal.league.slug, deal.night.pk)
