from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from league.accounts.access.permissions import night_to_run
from league.accounts.access.rendering import night_page
from league.common.i18n import say_n
from league.common.responses import chosen, organiser, refusals_shown_on
from league.live import button_pads
from league.nights.paper import printing, typing_in
from league.nights.paper.forms import SheetForm


@login_required
def sheets(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    """Show the sheets. When they are printed, the page posts their ids back here."""
    night = night_to_run(request, slug, pk)
    if request.method == "POST":
        printing.note_printed(night=night, ids=request.POST.get("sheets", "").split())
        return redirect(night)
    shown = printing.to_print_again(night) if "again" in request.GET else printing.sheets(night)
    rows = range(1, printing.ROWS_ON_A_SHEET + 1)
    return night_page(request, "nights/paper/sheets.html", night, sheets=shown, rows=rows)


@login_required
def type_in(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    rounds = typing_in.rounds_on_offer(night)
    round = chosen(rounds, request.GET.get("round"))
    if not round and request.method != "POST" and "elsewhere" not in request.GET:
        round = night.current_round() or rounds.first()
    tables = typing_in.tables_of(round) if round else []
    table = chosen(night.tables.all(), request.GET.get("table")) if round else None
    table = table or (tables[0] if len(tables) == 1 else None)
    seated = typing_in.sat_at(round, table) if round and table else []
    form, possible_duplicates = SheetForm(request.POST or None, night=night, seated=seated), None
    if form.is_finished and form.is_valid():
        with refusals_shown_on(form):
            try:
                typing_in.type_in(
                    night=night,
                    players=list(form.cleaned_data["players"]),
                    losers=form.losers(),
                    similar_deals_seen=form.cleaned_data["similar_deals_seen"] or 0,
                    by=organiser(request),
                    round=round if table else None,
                    table=table,
                )
            except typing_in.MayBeThereAlready as similar:
                possible_duplicates = similar
            else:
                added = len(form.losers())
                messages.success(
                    request, say_n("Added {count} deal.", "Added {count} deals.", added)
                )
                return redirect("deals", slug, pk)
    here = set(night.present())
    tally = form.tally()
    playing = [player for player, _ in tally]
    query = f"?round={round.pk}&table={table.pk}" if round and table else ""
    return night_page(
        request,
        "nights/paper/sheet.html",
        night,
        form=form,
        action=request.path + query,
        tally=tally,
        playing=playing,
        is_crowded=len(playing) > button_pads.MAX_WIDE_BUTTONS,
        losers=form.losers(),
        gone_home=[player for player in playing if player in seated and player not in here],
        possible_duplicates=possible_duplicates,
        rounds=rounds,
        round=round,
        tables=tables,
        table=table,
    )
