"""A table's own pages. Its secret link is all that a phone needs."""

from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from league.access.pages import night_page
from league.access.visitors import host_of, phone_of
from league.attendance import services as attendance
from league.common.errors import Refusal
from league.common.responses import go_back, is_poll, refusals_shown_on, unchanged
from league.common.stale import require_still_about
from league.live import pads, versions
from league.live import snapshots as live
from league.live.forms import ReportForm
from league.models import Deal, Player, Report, Table
from league.nights import hall, seats
from league.results import corrections, reports
from league.results.forms import OrderForm


def _table(token: str) -> Table:
    return get_object_or_404(Table.objects.select_related("night__league"), token=token)


def _back_to(request: HttpRequest, table: Table) -> HttpResponse:
    return go_back(request, otherwise=table, to_element=f"table-{table.pk}")


@require_safe
@never_cache
def detail(request: HttpRequest, token: str) -> HttpResponse:
    """Every phone polls this, so it does as little as it can."""
    # A phone that has just tapped asks for the very latest.
    may_lag = is_poll(request) and request.headers.get("Cache-Control") != "no-cache"
    latest = versions.at_table(token, may_lag=may_lag)
    if unchanged(request, latest.night) or (
        _has_its_pad(request, latest, token) and not latest.is_the_turn_of(token)
    ):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    now = live.as_of(latest)
    if token not in now.versions.tables.keys() & now.seating.tables.keys():
        raise Http404
    table = now.seating.tables[token]
    context = {
        "league": now.night.league,
        "night": now.night,
        "table": table,
        "pad_version": now.versions.tables[token],
        "live": now,
        "hall": now.hall,
    }
    if _has_its_pad(request, now.versions, token):
        context["keeps_its_pad"] = True
    else:
        context |= _pad_for(request, now, table)
    return render(request, f"league/live/{'_table' if is_poll(request) else 'table'}.html", context)


def _has_its_pad(request: HttpRequest, latest: versions.Versions, token: str) -> bool:
    return is_poll(request) and request.GET.get("pad") == str(latest.tables[token])


def _pad_for(request: HttpRequest, now: live.Live, table: Table) -> dict[str, Any]:
    is_host = host_of(request, now.night.league) is not None
    round_before = now.seating.round_before_at(table)
    is_finishing = round_before and request.GET.get("round") == str(round_before.pk)
    seating = hall.tables_of(round_before) if round_before and is_finishing else now.hall.tables
    in_use = [each for each in seating if each.table == table and not now.night.is_closed]
    table_pads, questions = pads.for_tables(request, now, in_use, is_host=is_host, only=table)
    return {
        "is_host": is_host,
        "pads": table_pads,
        "questions": questions,
        "round_before": round_before,
    }


@require_safe
def rules(request: HttpRequest, token: str) -> HttpResponse:
    table = _table(token)
    night = table.night
    return night_page(
        request, "leagues/rules.html", night, table=table, for_night=night, rules=night.rules
    )


@require_POST
def report(request: HttpRequest, token: str) -> HttpResponse:
    table = _table(token)
    wants_json = not request.accepts("text/html")
    try:
        stored = _submit(request, table)
    except Refusal as refusal:
        if not wants_json:
            raise
        return JsonResponse({"message": str(refusal)}, status=HTTPStatus.BAD_REQUEST)
    if stored.status in Report.VOUCHING:
        message = f"Saved: {stored.loser} lost."
    elif stored.status == Report.Status.DISCARDED:
        message = _word_of_undo(stored.loser, stored.rival)
    else:
        message = "Not counted yet: that tap needs an answer."
    if wants_json:
        return JsonResponse({"status": stored.status, "message": message})
    messages.info(request, message)
    return go_back(request, otherwise=table)


def _submit(request: HttpRequest, table: Table) -> Report:
    form = ReportForm(request.POST, table=table)
    if not form.is_valid():
        raise Refusal(
            f"That tap cannot be read ({', '.join(form.errors)}). Tell the host who lost."
        )
    host = host_of(request, table.night.league)
    return reports.submit(table=table, phone=phone_of(request), by=host, **form.cleaned_data)


@require_POST
def answer(request: HttpRequest, token: str, report_id: UUID) -> HttpResponse:
    table = _table(token)
    waiting = get_object_or_404(table.reports, pk=report_id)
    require_still_about(request, waiting.rival.pk if waiting.rival else "")
    reports.answer(
        report=waiting,
        answer=request.POST.get("answer", ""),
        phone=phone_of(request),
        by=host_of(request, table.night.league),
    )
    return _back_to(request, table)


@require_POST
def undo(request: HttpRequest, token: str, number: int) -> HttpResponse:
    table = _table(token)
    deal = get_object_or_404(table.deals, number=number)
    stands = reports.undo(
        deal=deal, phone=phone_of(request), by=host_of(request, table.night.league)
    )
    level = messages.INFO if stands else messages.SUCCESS
    messages.add_message(request, level, _word_of_undo(deal.loser, stands))
    return go_back(request, otherwise=table)


def _word_of_undo(loser: Player, stands: Deal | None) -> str:
    if stands:
        return f"Your tap is taken back. Another phone says that {stands.loser} lost, which counts."
    return f"Undone: {loser}’s loss is taken back."


@require_POST
def deal_in(request: HttpRequest, token: str) -> HttpResponse:
    table = _table(token)
    if round := table.night.current_round():
        joining = seats.waiting(round).filter(table=table).values_list("player", flat=True)
        require_still_about(request, " ".join(map(str, joining)))
    attendance.deal_in_now(table=table)
    return _back_to(request, table)


def order(request: HttpRequest, token: str, number: int) -> HttpResponse:
    table = _table(token)
    deal = get_object_or_404(table.deals.counted(), number=number)
    host = host_of(request, table.night.league)
    back = table.night if host else table
    form = OrderForm(request.POST or None, deal=deal)
    if form.is_valid():
        with refusals_shown_on(form):
            corrections.correct(deal=deal, away=form.away(), by=host)
            messages.success(request, "The order is saved.")
            return redirect(back)
    return night_page(request, "live/order.html", table.night, deal=deal, form=form, back=back)
