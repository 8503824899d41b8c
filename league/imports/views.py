from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from league.accounts.access.permissions import league_to_run
from league.accounts.access.rendering import league_page
from league.common.errors import Refusal
from league.common.i18n import say, say_n
from league.common.responses import confirm, organiser, refusals_shown_on
from league.imports import previews, summaries, undo_import
from league.imports import services as imports
from league.imports.forms import SheetForm
from league.imports.previews import Preview
from league.imports.reading.questions import ALL_UNCLEAR, SKIP, Inquiry, Unreadable
from league.imports.summaries import PASTED
from league.models import Import, League
from league.results import log

ANSWER, TYPED = "answer-", "typed-"
QUESTIONS_AT_A_TIME, MOST_ANSWERS, MOST_SETTINGS, MOST_REMARKS = 20, 2000, 300, 200


@login_required
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    form = SheetForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_shown_on(form):
            draft = imports.keep_draft(league=league, by=organiser(request), **form.cleaned_data)
            return redirect(draft)
    return _overview(request, league, form)


def _overview(request: HttpRequest, league: League, form: SheetForm) -> HttpResponse:
    done = league.imports.filter(draft=None).defer("deal_ids", "answers")
    done = done.annotate(deal_count=Count("deals")).order_by("-pk")
    named = [(record, summaries.file_name(record)) for record in done]
    return league_page(request, "imports/imports.html", league, form=form, imports=named)


@login_required
def detail(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    record = get_object_or_404(league_to_run(request, slug).imports, pk=pk)
    if record.draft is not None:
        return _preview(request, record, bytes(record.draft))
    deals = record.deals.select_related("loser").prefetch_related("hands__player")
    page = Paginator(deals.order_by("-pk"), 50).get_page(request.GET.get("page"))
    corrected = log.lines(record.league, record.changes.all()[: summaries.MOST_LISTED])
    file = summaries.file_name(record)
    context = {"record": record, "file": file, "page": page, "log": corrected}
    return league_page(request, "imports/import.html", record.league, **context)


@login_required
def undo(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    record = get_object_or_404(league_to_run(request, slug).imports, pk=pk)
    if request.method != "POST":
        return confirm(
            request,
            question=say("Undo the import of {file}?", file=summaries.file_name(record)),
            warning=say(
                "Its deals will be deleted, unless another import has them too. Its corrections "
                "will be undone. Players that it added will be deleted if they have no other deals."
            ),
            action=say("Undo the import"),
            back=record.get_absolute_url(),
        )
    undo_import.undo(record=record)
    messages.success(request, say("The import is undone."))
    return redirect("imports", slug)


def _preview(request: HttpRequest, record: Import, content: bytes) -> HttpResponse:
    league, answers = record.league, _answers(request)
    try:
        preview = previews.of(league=league, content=content, answers=answers)
    except Refusal as refusal:
        if isinstance(refusal, Unreadable) and (refusal.inquiry.settings or answers):
            return _ask(request, record, refusal.inquiry, refusal=refusal)
        undo_import.undo(record=record)
        file = summaries.file_name(record)
        messages.error(request, say("{file} was not imported. {why}", file=file, why=refusal))
        if record.file_name == PASTED:
            return _overview(request, league, SheetForm(initial={"rows": content.decode()}))
        return redirect("imports", league.slug)

    is_ready = preview.has_work and not preview.inquiry.unanswered
    # If an answer changes what would be imported, show the new preview before importing.
    is_as_seen = request.POST.get("seen", preview.fingerprint) == preview.fingerprint
    if is_ready and is_as_seen and request.POST.get("add") == str(len(preview.new_results)):
        imports.run_import(preview=preview, record=record)
        messages.success(request, _what_was_done(preview))
        return redirect(league)
    if "add" in request.POST:
        messages.info(request, say("The preview has changed. Please check it before you import."))
    dates = [each.date for each in preview.new_results if each.date]
    return _ask(
        request,
        record,
        preview.inquiry,
        preview=preview,
        is_ready=is_ready,
        count=len(preview.new_results),
        span=dates and sorted({min(dates), max(dates)}),
        undated=len(preview.new_results) - len(dates),
        first_rows=summaries.first_rows(preview),
        changes=summaries.changes(preview),
        gone=summaries.gone(preview),
        tally=summaries.tally(preview),
    )


def _answers(request: HttpRequest) -> dict[str, str]:
    """The submitted answers. One that is typed, or that puts something back, overrides the rest."""
    return {
        name.removeprefix(prefix): value
        for prefix in (ANSWER, TYPED)
        for name, value in request.POST.dict().items()
        if name.startswith(prefix) and value.strip()
    }


def _ask(request: HttpRequest, record: Import, inquiry: Inquiry, **context: object) -> HttpResponse:
    questions, unanswered = inquiry.questions, inquiry.unanswered
    answered = [each for each in questions.values() if each.answer is not None]
    # The columns come last, because there may be hundreds.
    settings = [each for each in inquiry.settings.values() if each.key not in questions]
    settings.sort(key=lambda each: each.key.startswith("meaning-"))
    is_skipping = inquiry.given(ALL_UNCLEAR) == SKIP
    return league_page(
        request,
        "imports/import_preview.html",
        record.league,
        file=summaries.file_name(record),
        inquiry=inquiry,
        unanswered=unanswered[:QUESTIONS_AT_A_TIME],
        answered=answered[:MOST_ANSWERS],
        keeps_skipping=is_skipping and ALL_UNCLEAR not in questions,
        settings=[(each, bool(inquiry.given(each.key))) for each in settings[:MOST_SETTINGS]],
        remarks=list(inquiry.remarks.items())[:MOST_REMARKS],
        can_put_back=any(inquiry.remarks.values()),
        **context,
    )


def _what_was_done(preview: Preview) -> str:
    changed = len({*preview.corrections, *preview.to_void}) + len(preview.reordered)
    added = len(preview.new_results)
    done = [say_n("Added {count} deal.", "Added {count} deals.", added)] if added else []
    done += [say_n("Changed {count} deal.", "Changed {count} deals.", changed)] if changed else []
    return " ".join(done) or say("The guests are now marked as guests.")
