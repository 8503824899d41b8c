from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from league.accounts.access.permissions import (
    holds_viewer_link,
    host_of,
    league_to_run,
    league_to_see,
    night_to_run,
)
from league.accounts.access.rendering import league_page, night_page
from league.common import lan_address
from league.common.confirmation import NeedsConfirmation
from league.common.i18n import say
from league.common.responses import (
    absolute,
    ask_first,
    confirm,
    confirmed_on_page,
    refusals_shown_on,
)
from league.nights import invitation, regulars
from league.nights import services as nights
from league.nights.forms import NightForm
from league.nights.knockout import stages


@require_safe
def listing(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_see(request, slug)
    every_night = league.nights.annotate(
        deal_count=Count("deals", filter=Q(deals__is_void=False))
    ).order_by("-date", "-pk")
    if host_of(request, league) or holds_viewer_link(request, league):
        feed = reverse("viewer-calendar", args=[league.viewer_token])
    else:
        feed = reverse("calendar", args=[slug])
    imported = league.deals.counted().filter(night=None, date__isnull=False)
    imported_days = imported.order_by("-date").values_list("date", flat=True).distinct()
    page = Paginator(every_night, 40).get_page(request.GET.get("page"))
    return league_page(
        request,
        "nights/nights.html",
        league,
        page=page,
        feed=feed,
        feed_is_private=lan_address.is_private(absolute(request, feed)),
        imported_days=imported_days,
    )


@login_required
def new(request: HttpRequest, slug: str) -> HttpResponse:
    league = league_to_run(request, slug)
    last = nights.last_night(league)
    form = NightForm(
        request.POST or None,
        league=league,
        set_up=nights.SetUp.for_tonight(league, like=last),
        expected=regulars.after(league, last),
    )
    if form.is_valid():
        with refusals_shown_on(form):
            night = nights.create(
                league=league, set_up=form.set_up(), series_regulars=form.series_regulars()
            )
            if night.date <= league.tonight() and not night.is_online:
                return redirect("people", slug, night.pk)
            messages.success(request, say("The night is planned, and in the calendar."))
            return redirect(night)
    return league_page(request, "nights/night_form.html", league, form=form, like=last)


@login_required
def edit(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    form = NightForm(
        request.POST or None,
        league=night.league,
        set_up=nights.SetUp.of(night),
        expected=regulars.of_series(night),
    )
    if form.is_valid():
        with refusals_shown_on(form):
            nights.update(night=night, set_up=form.set_up(), series_regulars=form.series_regulars())
            messages.success(request, say("Saved."))
            if stage := stages.of_another_length(night):
                messages.info(
                    request,
                    say(
                        "{stage} keeps its number of deals. The new number is for later stages.",
                        stage=stage,
                    ),
                )
            return redirect(night)
    return night_page(request, "nights/night_form.html", night, form=form)


@login_required
@require_safe
@never_cache
def invite(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    text = invitation.compose(night, link=absolute(request, night.league.joining_link()))
    return night_page(request, "nights/invite.html", night, invitation=text)


@login_required
@require_POST
def close(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    try:
        nights.close(night=night, confirmed=confirmed_on_page(request))
    except NeedsConfirmation as needed:
        return ask_first(
            request,
            needed,
            question=say("Close the night now?"),
            action=say("Close it anyway"),
            back=night.get_absolute_url(),
        )
    return redirect(night)


@login_required
@require_POST
def reopen(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    nights.reopen(night=night)
    return redirect(night)


@login_required
def delete(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    if request.method != "POST":
        warnings = [
            say(
                "Its seating and links will be deleted too. This cannot be undone. "
                "A night with results cannot be deleted."
            )
        ]
        if night.is_repeating:
            warnings.append(
                say(
                    "This night repeats, so the next one will be planned. "
                    "To stop that, first press “Edit the night”."
                )
            )
        return confirm(
            request,
            question=say("Delete {night}?", night=night),
            warning=" ".join(warnings),
            action=say("Delete the night"),
            back=night.get_absolute_url(),
        )
    nights.delete(night=night)
    messages.success(request, say("The night is deleted."))
    return redirect("nights", slug)
