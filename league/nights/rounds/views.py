from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from league.accounts.access.permissions import night_to_run
from league.accounts.access.rendering import night_page
from league.common.confirmation import NeedsConfirmation
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.optimistic_forms import require_unchanged_subject
from league.common.responses import ask_first, confirmed_on_page, organiser, refusals_shown_on
from league.models import Night, Round
from league.nights import dates, night_state
from league.nights.knockout import stages
from league.nights.rounds import planning, seats
from league.nights.rounds import services as rounds
from league.nights.rounds.forms import ByHandForm, SwapForm, TablesForm
from league.seating import repeats, sit_out_too_often
from league.seating.sizes import table_counts


def _round(request: HttpRequest, slug: str, pk: int, round_pk: int) -> Round:
    night = night_to_run(request, slug, pk)
    if request.method == "POST" and not night.rounds.filter(pk=round_pk).exists():
        raise Refusal(say("The seating has been planned again since that page was opened."))
    return get_object_or_404(night.rounds, pk=round_pk)


@login_required
@require_safe
def proposal(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    wishes = list(night.wishes.select_related("player", "other"))
    planned = list(planning.rounds_to_come(night))
    seatings = {round: seats.read(round) for round in [*night.started_rounds(), *planned]}
    proposals = [
        {
            "round": round,
            "tables": night_state.tables_of(round),
            "sitting_out": night_state.sitting_out(round),
            "unmet": seats.unmet(seatings[round], wishes),
        }
        for round in planned
    ]
    context = {
        "proposals": proposals,
        "repeats": repeats(list(seatings.values())),
        "sit_out_too_often": night.league.players.filter(
            pk__in=sit_out_too_often([*seatings.values()])
        ),
        "no_next_round": planning.why_no_next_round(night),
    }
    if planned:
        context |= {
            "date_will_move": dates.starting_would_move(night),
            "is_seeded": planning.is_seeded(night, planning.next_players(night)),
            "swap_form": SwapForm(round=planned[0]),
            "table_counts": table_counts(len(seatings[planned[0]].everyone)),
            "seating_id": seatings[planned[0]].id,
            "is_behind": night.format == Night.Format.SWISS
            and night.deals.filter(changes__at__gt=planned[0].planned_at).exists(),
        }
    if planned and night.is_knockout:
        context["short_of_deals"] = stages.short_of_deals(night)
        context["going_out"] = [each.player for each in stages.going_out(night)]
    return night_page(request, "nights/rounds/seating.html", night, **context)


@login_required
@require_POST
def propose(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night, form = night_to_run(request, slug, pk), TablesForm(request.GET)
    if not form.is_valid():
        raise Refusal(say("Choose a number of tables."))
    try:
        rounds.propose(
            night=night,
            tables=form.cleaned_data["tables"],
            confirmed=confirmed_on_page(request),
        )
    except NeedsConfirmation as needed:
        return ask_first(
            request,
            needed,
            question=say("Plan the seating again?"),
            action=say("Plan again"),
            back=reverse("seating", args=[slug, pk]),
        )
    return redirect("seating", slug, pk)


@login_required
@require_POST
def swap(request: HttpRequest, slug: str, pk: int, round_pk: int) -> HttpResponse:
    round = _round(request, slug, pk, round_pk)
    form = SwapForm(request.POST, round=round)
    if not form.is_valid():
        raise Refusal(say("Choose two people from this round to swap."))
    require_unchanged_subject(request, seats.read(round).id)
    rounds.swap(round=round, **form.cleaned_data)
    messages.success(request, say("{first} and {second} have changed places.", **form.cleaned_data))
    return redirect("seating", slug, pk)


@login_required
def by_hand(request: HttpRequest, slug: str, pk: int, round_pk: int) -> HttpResponse:
    round = _round(request, slug, pk, round_pk)
    form = ByHandForm(request.POST or None, round=round)
    if form.is_valid():
        with refusals_shown_on(form):
            rounds.seat_by_hand(
                round=round,
                seating=form.seating(),
                correct_deals=form.cleaned_data.get("correct_deals", False),
                by=organiser(request),
            )
            return redirect(round.night) if round.started_at else redirect("seating", slug, pk)
    return night_page(request, "nights/rounds/by_hand.html", round.night, round=round, form=form)


@login_required
@require_POST
def start(request: HttpRequest, slug: str, pk: int, round_pk: int) -> HttpResponse:
    round = _round(request, slug, pk, round_pk)
    rounds.start(round=round)
    return redirect(round.night)
