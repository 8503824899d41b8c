"""Errors that no view handles: a page for people, and the API's shape for scripts."""

import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _
from django.views import defaults

from getaway.database import disk_health, faults
from getaway.database.faults import Fault
from league.common.api import errors
from league.common.i18n import say

# A fault's own words are for logs and commands, which stay English.
_CAUSES = {
    Fault.FULL: _("The disk is full"),
    Fault.READ_ONLY: _("The disk or the database is read-only"),
    Fault.FAILING: _("The disk failed to read or write"),
    Fault.DAMAGED: _("The database is damaged"),
}


def refusal(request: HttpRequest, status: HTTPStatus, message: str, *, title: str) -> HttpResponse:
    if is_for_the_api(request):
        return errors.plain(status, message)
    page = render_to_string("refused.html", {"title": title, "message": message})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    # Django calls a session that it cannot save a bad request.
    if answer := _fault_of_the_computer(request, exception):
        return answer
    if is_for_the_api(request):
        return errors.plain(HTTPStatus.BAD_REQUEST, "Check the address against GETAWAY_URL.")
    return defaults.bad_request(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if is_for_the_api(request):
        hint = "" if request.path.endswith("/") else " Addresses here end in a slash."
        return errors.plain(HTTPStatus.NOT_FOUND, f"Not found.{hint}")
    if request.path.startswith(("/tournaments/", "/bots/", "/docs/", "/examples/")):
        return defaults.page_not_found(request, exception, "games/404.html")
    return defaults.page_not_found(request, exception)


def server_error(request: HttpRequest) -> HttpResponse:
    if answer := _fault_of_the_computer(request, sys.exception()):
        return answer
    if is_for_the_api(request):
        return errors.plain(HTTPStatus.INTERNAL_SERVER_ERROR, "It failed here. See the site’s log.")
    return defaults.server_error(request)


def is_for_the_api(request: HttpRequest) -> bool:
    return request.path.startswith("/api/v1/")


def _fault_of_the_computer(
    request: HttpRequest, error: BaseException | None
) -> HttpResponse | None:
    """A 5xx, so that a phone keeps its tap and sends it again."""
    fault, status = disk_health.note(error), HTTPStatus.SERVICE_UNAVAILABLE
    if not (fault or faults.is_silence(error)):
        return None
    cause = _CAUSES[fault] if fault else say("The database is not answering")
    message = say(
        "{cause} on the computer that runs this site. Tell whoever looks after it.", cause=cause
    )
    # A tap is sent again by itself, so its phone must not ask for another.
    if request.headers.get("Accept") == "application/json" and not is_for_the_api(request):
        return JsonResponse({"message": message}, status=status)
    if not fault:
        return refusal(request, status, message, title=str(cause))
    message = say(
        "{cause} on the computer that runs this site, so nothing was saved. "
        "Tell whoever looks after it, and then try again.",
        cause=cause,
    )
    return refusal(request, status, message, title=say("Nothing was saved"))
