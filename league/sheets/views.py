from collections import Counter

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from league.access.pages import league_page
from league.access.visitors import league_to_run
from league.common.errors import Refusal
from league.common.responses import confirm, organiser, refusals_shown_on
from league.models import Import
from league.sheets import imports, previews, undoing
from league.sheets.forms import SheetUploadForm
from league.sheets.previews import Preview
from league.sheets.reading.inquiry import ALL_UNCLEAR, SKIP

ANSWER = "answer-"
QUESTIONS_AT_A_TIME = 20


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    form = SheetUploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        file = form.cleaned_data["file"]
        details = {"file_name": file.name, "content": file.read()}
        with refusals_shown_on(form):
            return redirect(imports.keep_draft(league=league, by=organiser(request), **details))
    done = league.imports.filter(draft=None).defer("undated_deal_ids")
    done = done.annotate(deal_count=Count("deals")).order_by("-pk")
    return league_page(request, "sheets/imports.html", league, form=form, imports=done)


@login_required
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    record = get_object_or_404(league_to_run(request, slug).imports, pk=pk)
    if record.draft is not None:
        return _preview(request, record, bytes(record.draft))
    deals = record.deals.select_related("loser").prefetch_related("hands__player")
    page = Paginator(deals.order_by("-pk"), 50).get_page(request.GET.get("page"))
    return league_page(request, "sheets/import.html", record.league, record=record, page=page)


@login_required
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    record = get_object_or_404(league_to_run(request, slug).imports, pk=pk)
    if request.method != "POST":
        return confirm(
            request,
            question=f"Undo the import of {record}?",
            warning="Its deals go, with any corrections to them. So do the players that it added, "
            "unless they have played since. You can import the file again.",
            action="Undo the import",
            back=record.get_absolute_url(),
        )
    undoing.undo(record=record)
    messages.success(request, "The import is undone.")
    return redirect("imports", slug)


def _preview(request: HttpRequest, record: Import, content: bytes) -> HttpResponse:
    league = record.league
    answers = {
        k.removeprefix(ANSWER): v for k, v in request.POST.dict().items() if k.startswith(ANSWER)
    }
    try:
        preview = previews.of(league=league, content=content, answers=answers)
    except Refusal as refusal:
        undoing.undo(record=record)
        messages.error(request, f"{record} was not imported. {refusal}")
        return redirect("imports", league.slug)

    count = len(preview.new_results)
    # The button carries the count that was previewed, so a changed answer is previewed first.
    if count and not preview.inquiry.unanswered and request.POST.get("add") == str(count):
        imports.carry_out(preview=preview, record=record)
        messages.success(request, f"Added {count:,} deal{pluralize(count)} from {record}.")
        return redirect(league)

    unanswered = preview.inquiry.unanswered
    answered = [each for each in preview.inquiry.questions.values() if each.answer is not None]
    is_skipping = answers.get(ALL_UNCLEAR) == SKIP
    return league_page(
        request,
        "sheets/import_preview.html",
        league,
        record=record,
        preview=preview,
        count=count,
        unanswered=len(unanswered),
        questions=unanswered[:QUESTIONS_AT_A_TIME] + answered[:2000],
        is_skipping=is_skipping,
        can_skip=is_skipping or any(SKIP in each.options for each in unanswered),
        tally=_tally(preview),
        dates=sorted({each.date for each in preview.new_results if each.date}),
    )


def _tally(preview: Preview) -> list[tuple[str, bool, int, int]]:
    """Each player's name, whether they are new, and the losses and deals to be added."""
    results = preview.new_results
    deals = Counter(preview.identities[person] for each in results for person in each.players)
    losses = Counter(preview.identities[each.loser] for each in results)
    return sorted(
        (preview.roster.label(who), not isinstance(who, int), losses[who], deals[who])
        for who in deals
    )
