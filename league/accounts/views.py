from http import HTTPStatus

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters

from league.accounts import invitations
from league.accounts import services as accounts
from league.accounts.forms import AccountForm, LogInForm, PasswordForm
from league.common.i18n import say
from league.common.responses import organiser, refusals_shown_on
from league.models import Account


class LogIn(LoginView):
    template_name = "league/accounts/login.html"
    form_class = LogInForm

    def form_invalid(self, form: AuthenticationForm) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error(NON_FIELD_ERRORS, "throttled"):
            response.status_code = HTTPStatus.TOO_MANY_REQUESTS
        return response


@login_required
@sensitive_post_parameters()
def change_password(request: HttpRequest) -> HttpResponse:
    account = organiser(request)
    form = PasswordForm(account, request.POST or None)
    if not form.is_valid():
        return render(request, "league/accounts/password.html", {"form": form})
    revoked = accounts.change_password(account=account, password=form.cleaned_data["new_password1"])
    update_session_auth_hash(request, account)
    sentences = [say("Your password is changed.")]
    if revoked:
        sentences.append(say("Your API tokens no longer work: make new ones."))
    messages.success(request, " ".join(sentences))
    return redirect("home")


def join(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.open_invitations().filter(token=token).first()
    if invitation is None:
        return render(request, "league/accounts/link_used.html", status=404)

    form = None
    if isinstance(request.user, Account):
        if request.method == "POST":
            invitations.accept(invitation=invitation, account=request.user)
            return redirect(invitation.league or "home")
    else:
        form = AccountForm(request.POST or None)
        if form.is_valid():
            with refusals_shown_on(form):
                account = form.save(commit=False)
                invitations.accept(invitation=invitation, account=account)
                login(request, account)
                messages.success(request, say("Welcome, {name}.", name=account))
                return redirect(invitation.league or "new-league")
    return render(
        request, "league/accounts/join.html", {"form": form, "invited_to": invitation.league}
    )
