"""The time zone of whoever is reading. `clock.js` puts the browser's in a cookie.

Django's current time zone is left alone, because the API's answers must not depend on a cookie.
"""

from collections.abc import Callable
from contextvars import ContextVar
from zoneinfo import ZoneInfo

from django.http import HttpRequest, HttpResponse

from league.common import time_zones

COOKIE = "getaway_zone"

Handler = Callable[[HttpRequest], HttpResponse]

_reported: ContextVar[str] = ContextVar("reported_time_zone", default="")


def middleware(get_response: Handler) -> Handler:
    def with_readers_zone(request: HttpRequest) -> HttpResponse:
        name = request.COOKIES.get(COOKIE, "")
        token = _reported.set(name if name in time_zones.known() else "")
        try:
            return get_response(request)
        finally:
            _reported.reset(token)

    return with_readers_zone


def reported_name() -> str:
    """The zone as the browser spells it, or nothing if it has not said. It can key a cache."""
    return _reported.get()


def zone() -> ZoneInfo | None:
    name = reported_name()
    return ZoneInfo(time_zones.current_name(name)) if name else None
