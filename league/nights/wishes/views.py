from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from league.accounts.access.permissions import night_to_run
from league.accounts.access.rendering import night_page
from league.common.responses import posted_to, refusals_shown_on
from league.models import Wish
from league.nights.replies import services as replies
from league.nights.rounds import planning
from league.nights.wishes import services as wishes
from league.nights.wishes.forms import WishForm


@login_required
def overview(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    night = night_to_run(request, slug, pk)
    expected = replies.expected(night)
    forms = {
        kind.value: WishForm(posted_to(request, kind), night=night, expected=expected, kind=kind)
        for kind in Wish.Kind
    }
    for kind, form in forms.items():
        if form.is_valid():
            with refusals_shown_on(form):
                wishes.add(night=night, kind=kind, **form.cleaned_data)
                return redirect("wishes", slug, pk)
    return night_page(
        request,
        "nights/wishes/wishes.html",
        night,
        forms=forms,
        wishes=night.wishes.select_related("player", "other"),
        in_use=set(night.wishes.among(expected)),
        is_anyone_ticked=night.present().exists(),
        has_proposal=planning.rounds_to_come(night).exists(),
    )


@login_required
@require_POST
def delete(request: HttpRequest, slug: str, pk: int, wish_pk: int) -> HttpResponse:
    if wish := night_to_run(request, slug, pk).wishes.filter(pk=wish_pk).first():
        wishes.remove(wish=wish)
    return redirect("wishes", slug, pk)
