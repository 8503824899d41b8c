"""The operator's page, “Let family abroad in”."""

import sys
import time
from hashlib import sha256
from http import HTTPStatus
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from getaway.tunnel.problems import ADVICE, Problem
from league.common import public_address
from league.common.errors import Refusal
from league.common.responses import confirm, operator_required


@operator_required
@require_safe
@never_cache
def page(request: HttpRequest) -> HttpResponse:
    context = _status_context()
    # The open page asks every few seconds, and is left alone until there is something new.
    version = sha256(repr(context).encode()).hexdigest()[:12]
    if request.GET.get("shown") == version:
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    context |= {
        "version": version,
        "is_available": bool(settings.TUNNEL_PORT),
        "https_address": settings.IS_HTTPS and settings.SITE_URL,
        "home_address": public_address.home_address(),
        "resolver": urlsplit(settings.PUBLIC_DNS_URL).hostname,
        "is_linux": sys.platform == "linux",
        "may_choose_who_plays": settings.PLAY_IS_FOR_LEAGUES is None,
    }
    return render(request, "tunnel/page.html", context)


@operator_required
@require_POST
def turn_on(request: HttpRequest) -> HttpResponse:
    """If it is on already, this checks it again."""
    if not settings.TUNNEL_PORT:
        raise Refusal("This site was not started in a way that can open the address.")
    public_address.choose(wants_tunnel=True, asked_at=time.time())
    return redirect("abroad")


@operator_required
def turn_off(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        warning = (
            "Links and codes with the public address stop working, also on phones at home. "
            "They work again if you let family abroad in again."
        )
        if request.is_secure():
            warning += (
                " You are using that address now, so you will lose this page too, "
                "and can open the site again only from home."
            )
        return confirm(
            request,
            question="Close the site to the internet?",
            warning=warning,
            action="Close it",
            back=reverse("abroad"),
        )
    public_address.choose(wants_tunnel=False)
    return redirect("abroad")


@operator_required
@require_POST
def choose_who_plays(request: HttpRequest) -> HttpResponse:
    public_address.choose(strangers_may_play="anyone" in request.POST)
    messages.success(request, "Your choice is saved.")
    return redirect("abroad")


def _status_context() -> dict[str, Any]:
    choices, status = public_address.choices(), public_address.status()
    if status is None:
        return {}
    context = {"status": status, "choices": choices}
    if status.asked_at != choices.asked_at:
        return context | {"is_checking": True}
    if not status.problem:
        return context
    is_a_link = status.problem == Problem.FUNNEL_NOT_APPROVED and status.detail.startswith("https:")
    return context | {
        "advice": ADVICE[Problem(status.problem)],
        "approval_link": is_a_link and status.detail,
    }
