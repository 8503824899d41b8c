"""Errors that no view handles: a page for people, and the API's shape for scripts."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from league.common.api import errors


def refusal(request: HttpRequest, status: HTTPStatus, message: str) -> HttpResponse:
    if is_for_the_api(request):
        return errors.plain(status, message)
    page = render_to_string("refused.html", {"title": status.phrase, "message": message})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_the_api(request):
        return errors.plain(HTTPStatus.BAD_REQUEST, "Check the address against GETAWAY_URL.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_the_api(request):
        hint = "" if request.path.endswith("/") else " Addresses here end in a slash."
        return errors.plain(HTTPStatus.NOT_FOUND, f"Not found.{hint}")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_for_the_api(request):
        return errors.plain(HTTPStatus.INTERNAL_SERVER_ERROR, "It failed here. See the site’s log.")
    return defaults.server_error(request)


def is_for_the_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")
