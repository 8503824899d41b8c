"""What every request passes, before anything reads its body or the database."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.middleware import common
from django.urls import Resolver404, resolve

from getaway import errors
from league.common import throttling
from league.common.i18n import say
from league.imports.reading.results import MAX_BYTES

MAX_REQUEST_BYTES = 1_000_000
# Well over the largest import, so that it is the import that explains its limit.
MAX_IMPORT_BYTES = 2 * MAX_BYTES
_IMPORTS = (
    "imports",
    "api:import-list",
    "load-league",
    "api:league-load",
    "my-look",
    "player-look",
)

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; manifest-src 'self'; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)

Handler = Callable[[HttpRequest], HttpResponse]


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
        return response

    return middleware


class CommonMiddleware(common.CommonMiddleware):
    def should_redirect_with_slash(self, request: HttpRequest) -> bool:
        """Not for a script, which may not follow, or may lose what it sent without a word."""
        return not errors.is_for_the_api(request) and super().should_redirect_with_slash(request)


def limits(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        return _too_large(request) or _too_many(request) or get_response(request)

    return middleware


def is_too_large(path: str, length: int) -> bool:
    return length > MAX_REQUEST_BYTES and (length > MAX_IMPORT_BYTES or not _is_an_import(path))


def _too_large(request: HttpRequest) -> HttpResponse | None:
    if not is_too_large(request.path_info, int(request.META.get("CONTENT_LENGTH") or 0)):
        return None
    most = MAX_BYTES if _is_an_import(request.path_info) else MAX_REQUEST_BYTES
    message = say("A request is at most {size} MB. Nothing is saved.", size=most // 10**6)
    return errors.refusal(
        request, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message, title=say("Request Entity Too Large")
    )


def _is_an_import(path: str) -> bool:
    try:
        return resolve(path).view_name in _IMPORTS
    except Resolver404:
        return False


def _too_many(request: HttpRequest) -> HttpResponse | None:
    seconds = throttling.count_request(request)
    if not seconds:
        return None
    message = say(
        "Too many requests have come from your address. Try again in {seconds} s.", seconds=seconds
    )
    response = errors.refusal(
        request, HTTPStatus.TOO_MANY_REQUESTS, message, title=say("Too Many Requests")
    )
    response["Retry-After"] = seconds
    return response
