from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_safe

from getaway.transfer import dumping, file_format, loading
from league.accounts.access.permissions import league_to_run
from league.common.i18n import say
from league.common.responses import organiser, refusals_shown_on
from league.imports.reading.results import MAX_BYTES


class LoadForm(forms.Form):
    file = forms.FileField(
        label=_("The league’s file"),
        help_text=format_lazy(_("Its name ends in {suffix}."), suffix=file_format.SUFFIX),
        widget=forms.FileInput({"data-most-bytes": MAX_BYTES}),
    )


@login_required
@require_safe
def download(request: HttpRequest, slug: str) -> HttpResponse:
    return dumping.as_download(league_to_run(request, slug))


@login_required
def load(request: HttpRequest) -> HttpResponse:
    form = LoadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with refusals_shown_on(form):
            content = form.cleaned_data["file"].read()
            league = loading.load(content=content, organiser=organiser(request))
            messages.success(
                request,
                say(
                    "{league} has moved here. Its links are all new, so send them out again, "
                    "and invite any other organisers.",
                    league=league,
                ),
            )
            return redirect(league)
    return render(request, "load_league.html", {"form": form})
