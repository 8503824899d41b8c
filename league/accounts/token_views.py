from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from league.accounts import tokens
from league.accounts.forms import TokenForm
from league.common.responses import confirm, organiser, refusals_shown_on


@login_required
@never_cache
def overview(request: HttpRequest) -> HttpResponse:
    account, form, secret = organiser(request), TokenForm(request.POST or None), None
    if form.is_valid():
        # There is no redirect, because that would store the secret in the session.
        with refusals_shown_on(form):
            secret, form = tokens.create(account=account, **form.cleaned_data), TokenForm()
    context = {"form": form, "secret": secret, "tokens": account.tokens.all()}
    return render(request, "league/accounts/tokens.html", context)


@login_required
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    token = get_object_or_404(organiser(request).tokens, pk=pk)
    if request.method != "POST":
        return confirm(
            request,
            question=f"Revoke the token {token}?",
            warning="Any script that uses it stops working.",
            action="Revoke the token",
            back=reverse("tokens"),
        )
    token.delete()
    messages.success(request, "That token no longer works.")
    return redirect("tokens")
