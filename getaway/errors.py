"""Errors that no view handles: a page for people, and the API's shape for scripts."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from league.api import errors


def refusal(request: HttpRequest, status: HTTPStatus, message: str) -> HttpResponse:
    if _is_for_the_api(request):
        return errors.plain(status, message)
    page = render_to_string("refused.html", {"title": status.phrase, "message": message})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_for_the_api(request):
        return errors.plain(HTTPStatus.BAD_REQUEST, "Check the address against GETAWAY_URL.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_for_the_api(request):
        return errors.plain(HTTPStatus.NOT_FOUND, "Not found.")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if _is_for_the_api(request):
        return errors.plain(HTTPStatus.INTERNAL_SERVER_ERROR, "It failed here. See the site’s log.")
    return defaults.server_error(request)


def _is_for_the_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")
