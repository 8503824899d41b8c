from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy

from league.accounts import services as accounts
from league.accounts.forms import AccountForm, LogInForm, PasswordForm
from league.common.responses import refusals_shown_on
from league.models import Account


class LogIn(LoginView):
    template_name = "league/accounts/login.html"
    form_class = LogInForm

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
        return response


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "league/accounts/password.html"
    form_class = PasswordForm
    success_url = reverse_lazy("home")
    success_message = "Your password is changed."


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = accounts.open_invitations().filter(token=token).first()
    if invitation is None:
        return render(request, "league/accounts/link_used.html", status=404)

    form = None
    if isinstance(request.user, Account):
        if request.method == "POST":
            accounts.accept(invitation=invitation, account=request.user)
            return redirect(invitation.league or "home")
    else:
        form = AccountForm(request.POST or None)
        if form.is_valid():
            with refusals_shown_on(form):
                account = form.save(commit=False)
                accounts.accept(invitation=invitation, account=account)
                login(request, account)
                messages.success(request, f"Welcome, {account}.")
                return redirect(invitation.league or "new-league")
    return render(
        request, "league/accounts/join.html", {"form": form, "invited_to": invitation.league}
    )
