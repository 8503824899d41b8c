"""Limits the pages that need a second or so of the engine's time to one at a time.

The engine releases the GIL, so one job at a time leaves a core for taps and moves. Only a few
requests may wait, since each holds one of the site's threads.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from http import HTTPStatus
from threading import BoundedSemaphore, Lock
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from engine.compiled_parts import is_engine_being_compiled
from games.permissions import require_may_play
from league.common import throttling
from league.common.errors import Refusal
from league.common.i18n import say
from league.common.throttling import Limit

# Reviews and the lab, from one address.
PAGES = Limit(200, minutes=10)
MOST_WAITING = 3
_SECONDS_TO_RETRY = 3

_slots, _engine_lock = BoundedSemaphore(1 + MOST_WAITING), Lock()


class Busy(Refusal):
    """The same request will work soon."""


def require_compiled() -> None:
    """Waiting for the compiler would hold a thread, with nothing to show for it on the page."""
    if is_engine_being_compiled():
        raise Busy(say("The coach is still getting ready. This takes about a minute, only once."))


@contextmanager
def engine_slot() -> Iterator[None]:
    require_compiled()
    if not _slots.acquire(blocking=False):
        raise Busy(say("Others asked just before you. Try again in a moment."))
    try:
        with _engine_lock:
            yield
    finally:
        _slots.release()


def rate_limited(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorates a view that may use `engine_slot`, with limits on who may ask and how often."""
    patient_view = waits_if_busy(view)

    @wraps(view)
    def limited_view(request: HttpRequest, **address: Any) -> HttpResponse:
        require_may_play(request)
        if seconds := throttling.count_for(request, PAGES):
            message = say(
                "You have asked the coach many times. Try again in {seconds} seconds.",
                seconds=seconds,
            )
            return _refusal(request, message, seconds)
        return patient_view(request, **address)

    return limited_view


def waits_if_busy(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """If `engine_slot` cannot be had yet, answer with a page that tries again by itself."""

    @wraps(view)
    def patient_view(request: HttpRequest, **address: Any) -> HttpResponse:
        try:
            return view(request, **address)
        except Busy as busy:
            return _refusal(request, str(busy), _SECONDS_TO_RETRY)

    return patient_view


def _refusal(request: HttpRequest, message: str, seconds: int) -> HttpResponse:
    context = {"title": say("One moment"), "message": message}
    response = render(request, "refused.html", context, status=HTTPStatus.TOO_MANY_REQUESTS)
    response["Retry-After"] = seconds
    if request.method == "GET":
        response["Refresh"] = seconds
    return response
